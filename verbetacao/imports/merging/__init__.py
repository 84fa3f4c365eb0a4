"""From records to decisions: which one each record is, and what it changes."""
