"""From ranked labels to a header."""
