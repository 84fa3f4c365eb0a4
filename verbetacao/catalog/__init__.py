"""Searching, browsing and exporting the decisions and the verbetes."""
