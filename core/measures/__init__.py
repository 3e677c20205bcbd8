"""Statistics that several analyses and systems share."""
