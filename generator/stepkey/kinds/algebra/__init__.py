"""Means, inequalities and sequences."""
