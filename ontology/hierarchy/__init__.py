"""From headers to a hierarchy of concepts and categories."""
