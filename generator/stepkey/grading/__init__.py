"""Verdicts, diagnosis and follow-through."""
