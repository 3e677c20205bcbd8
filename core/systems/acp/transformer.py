"""A transformer layer whose attention also reads the path between each pair of nodes."""

import torch
from torch import Tensor, nn

from hopscope.core.models.layers import mlp


class RelationLayer(nn.Module):
    """score(i, j) = (q_i + a_ij) . (k_j + b_ij), where a and b are projections of the path vector."""

    def __init__(self, width: int, heads: int, path_width: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value, self.output = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.path_maps = nn.Parameter(torch.randn(2, heads, width // heads, path_width) / path_width**0.5)
        self.feed_forward = mlp(width, 2 * width, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def terms(self, queries: Tensor, keys: Tensor, paths: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The score's four terms, each [B, N, heads, N]: q.k, q.b, a.k and a.b.

        Moving the projections onto q and k avoids building a and b, which would be N * N * width.
        """
        to_a, to_b = self.path_maps
        content = torch.einsum("bihd,bjhd->bihj", queries, keys)
        source = torch.einsum("bihd,hdr->bihr", queries, to_b) @ paths.transpose(2, 3)
        target = (torch.einsum("bjhd,hdr->bjhr", keys, to_a) @ paths.permute(0, 2, 3, 1)).permute(0, 3, 2, 1)
        forms = torch.einsum("hdr,hds->rhs", to_a, to_b).flatten(1)
        alone = (
            ((paths @ forms).unflatten(3, (self.heads, -1)) * paths[:, :, :, None]).sum(-1).transpose(2, 3)
        )
        return content, source, target, alone

    def forward(self, states: Tensor, paths: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """New states, and attention as [B, heads, N, N]."""
        queries, keys, values = self.query_key_value(states).unflatten(2, (3, self.heads, -1)).unbind(2)
        content, source, target, alone = self.terms(queries, keys, paths)
        scores = (source + content + target + alone) / queries.shape[-1] ** 0.5
        attention = scores.masked_fill(~present[:, None, None], -torch.inf).softmax(-1).transpose(1, 2)
        gathered = (attention @ values.transpose(1, 2)).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.output(gathered))
        return self.second_norm(states + self.feed_forward(states)), attention
