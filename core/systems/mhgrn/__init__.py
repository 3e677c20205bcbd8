"""MHGRN, the multi-hop graph relation network (Feng et al., EMNLP 2020)."""

from hopscope.core.systems.mhgrn.network import MHGRN, MHGRNSettings

__all__ = ["MHGRN", "MHGRNSettings"]
