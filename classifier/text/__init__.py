"""Texts as numbers: their words, their TF-IDF vectors, the labels' words in them, and their nearest decisions."""
