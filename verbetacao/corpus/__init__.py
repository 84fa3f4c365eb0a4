"""Acórdãos, verbetes and headers: the one writer, history, secrecy and the search index."""
