"""Exam files, dealing papers, and the record of what was dealt."""
