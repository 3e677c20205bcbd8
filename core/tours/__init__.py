"""Tours: views of questions, in order, with captions."""
