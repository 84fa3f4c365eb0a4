"""What a version of the hierarchy does to the archive: its figures, and how it differs from another."""
