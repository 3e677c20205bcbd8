"""ACP, the AMR-ConceptNet-Pruned graph transformer (Lim et al., COLING 2020)."""
