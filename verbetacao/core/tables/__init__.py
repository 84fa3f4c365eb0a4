"""Rows from CSV, JSON and spreadsheet files, as people save them. Start at `files.read_rows`."""
