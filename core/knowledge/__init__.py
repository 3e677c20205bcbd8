"""ConceptNet: its store, grounding and subgraphs."""
