"""Rosters, submissions, the gradebook and class statistics."""
