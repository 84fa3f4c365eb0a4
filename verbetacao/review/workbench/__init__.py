"""The editor's screen: what it sends, what it is sent, and the calls between."""
