"""The tabs of the Question page."""
