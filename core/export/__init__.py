"""Explanations and tours as files."""
