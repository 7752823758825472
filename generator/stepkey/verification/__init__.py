"""Verification of answer keys and notes, for the `verify` command."""
