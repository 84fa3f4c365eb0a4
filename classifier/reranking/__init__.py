"""Slower second opinions on the engine's suggestions, and how to tell whether one helps."""
