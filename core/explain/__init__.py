"""Edits, effects, contrasts and faithfulness, written once for every model."""
