"""The suggestion engine: texts and labels in, probabilities out. See docs/engine.md."""
