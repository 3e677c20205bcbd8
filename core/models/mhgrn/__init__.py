"""MHGRN, the multi-hop graph relation network (Feng et al., EMNLP 2020)."""

from hopscope.core.models.mhgrn.model import MHGRN, MHGRNSettings

__all__ = ["MHGRN", "MHGRNSettings"]
