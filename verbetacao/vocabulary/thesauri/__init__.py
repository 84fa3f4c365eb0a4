"""Whole vocabularies, in from files and out of the site."""
