"""Telling which decisions are, or might be, the same one."""
