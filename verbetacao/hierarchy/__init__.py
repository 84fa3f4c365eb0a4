"""The vocabulary and the hierarchy of categories: versions, edits and undo."""
