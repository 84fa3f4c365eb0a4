"""The two papers' experiments, on plain data. See docs/papers.md."""
