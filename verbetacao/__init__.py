"""The Django site. See docs/architecture.md."""
