"""Seals, the decisions that they hide, and how admins settle those."""
