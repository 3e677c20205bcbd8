"""ACP, the AMR-ConceptNet-Pruned graph transformer (Lim et al., COLING 2020)."""

from hopscope.core.systems.acp.network import ACP, ACPSettings

__all__ = ["ACP", "ACPSettings"]
