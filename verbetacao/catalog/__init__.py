"""Search, browsing and export."""
