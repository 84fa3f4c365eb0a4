"""Runs a site on one machine: PostgreSQL, Redis, web, workers and beat."""
