"""The relation-count baseline."""
