"""The verbetes, their spellings, and how often each is used."""
