"""The practice page in the browser."""
