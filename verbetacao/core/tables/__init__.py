"""Rows from CSV, JSON and spreadsheet files, as people save them."""
