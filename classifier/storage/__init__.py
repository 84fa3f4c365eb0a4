"""Models as folders of arrays."""
