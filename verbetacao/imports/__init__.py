"""Decisions come in: reading files, matching rows to known decisions, merging, and undo."""
