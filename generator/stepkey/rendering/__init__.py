"""Renders records, grades and reports to output files, using wording and Jinja templates."""
