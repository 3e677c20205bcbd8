"""ACP, the AMR-ConceptNet-Pruned graph transformer (Lim et al., COLING 2020)."""

from hopscope.core.models.acp.model import ACP, ACPSettings

__all__ = ["ACP", "ACPSettings"]
