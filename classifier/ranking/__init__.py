"""From candidates to probabilities."""
