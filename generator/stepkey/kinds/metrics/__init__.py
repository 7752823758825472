"""Classifier metrics."""
