"""User-defined questions: kinds declared in TOML, and fixed questions."""
