"""Portuguese legal text: cleaning, folding, stemming and comparing it."""
