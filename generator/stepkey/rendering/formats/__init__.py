"""One module for each printed format."""
