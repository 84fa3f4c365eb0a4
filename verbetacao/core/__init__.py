"""Plumbing that every app shares. Nothing here knows about decisions."""
