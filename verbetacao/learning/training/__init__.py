"""Training a model, deciding whether it goes into service, and when to train again."""
