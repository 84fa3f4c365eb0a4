"""Portuguese legal text and the grammar of headers, on plain data."""
