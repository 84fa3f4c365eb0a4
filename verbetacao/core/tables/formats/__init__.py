"""The kinds of file that rows are read from."""
