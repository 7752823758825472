"""Exports for Moodle and Canvas."""
