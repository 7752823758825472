"""Marks, feedback and verification reports, for files and for the terminal."""
