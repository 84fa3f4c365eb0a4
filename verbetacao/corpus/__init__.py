"""Acórdãos, verbetes, headers, their history and the change log; import."""
