"""Categories: building them, placing verbetes in them, curating them, and their versions."""
