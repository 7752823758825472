"""Expression trees, with exact evaluation, rounding, printing and parsing."""
