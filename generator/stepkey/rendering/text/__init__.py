"""Formats wording and math in one language and one markup."""
