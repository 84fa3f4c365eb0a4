"""Editing the verbetes, finding duplicates among them, and thesaurus files."""
