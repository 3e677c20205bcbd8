"""Readers, downloads and the cache."""
