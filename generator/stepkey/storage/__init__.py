"""Writes output directories as all-or-nothing transactions."""
