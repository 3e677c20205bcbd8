"""MHGRN, the multi-hop graph relation network (Feng et al., EMNLP 2020)."""
