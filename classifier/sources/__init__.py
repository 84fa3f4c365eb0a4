"""Where candidate labels come from. Each source is one file: see `interface`, and list a new one in `registry`."""
