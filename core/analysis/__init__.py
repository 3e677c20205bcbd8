"""Runs, their errors and causes, slices and notes."""
