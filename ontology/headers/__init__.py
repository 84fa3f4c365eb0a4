"""Headers as text."""
