"""Parses input files: text, TOML, CSV and workbooks."""
