"""The model in service, and what it proposes."""
