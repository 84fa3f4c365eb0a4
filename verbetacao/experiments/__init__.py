"""The papers' experiments as jobs, commands and pages."""
