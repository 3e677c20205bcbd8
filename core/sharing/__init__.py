"""Tours and exports: explanations for an audience."""
