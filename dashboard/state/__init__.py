"""What a view is made of: the address, the viewer's edits, and what all viewers share."""
