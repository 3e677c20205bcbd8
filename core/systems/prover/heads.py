"""PRover's answer, node and edge modules, and their loss. They sit on either encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hopscope.core.systems.prover.logic import Proof


class Encoding(NamedTuple):
    """For N statements, each with m nodes: its theory's sentences, padding, and last of all NAF."""

    statement: Tensor
    """[N, d]"""
    nodes: Tensor
    """[N, m, d]"""
    pairs: Tensor
    """[N, m, m, f]: what the encoder knows of each pair, source first. The paper's knows nothing: f = 0."""
    is_real: Tensor
    is_rule: Tensor
    """[N, m]. Which sentences are rules is the encoder's guess."""


def _head(inputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), nn.Tanh(), nn.Linear(width, 1), nn.Flatten(-2))


def mean_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """0 where there are no labels."""
    total = binary_cross_entropy_with_logits(logits.float(), labels.float(), reduction="sum")
    return total / max(labels.numel(), 1)


def possible_edges(chosen: Tensor, is_rule: Tensor) -> Tensor:
    """[N, m, m]: from a chosen node to another that is a rule."""
    apart = ~torch.eye(chosen.shape[1], dtype=torch.bool, device=chosen.device)
    return chosen[:, :, None] & (chosen & is_rule)[:, None] & apart


class Heads(nn.Module):
    def __init__(self, width: int, pair_width: int) -> None:
        super().__init__()
        self.answer, self.node = _head(width, width), _head(width, width)
        self.edge = _head(3 * width + pair_width, width)

    def edges(self, encoding: Encoding, wanted: Tensor) -> Tensor:
        """A logit for each wanted pair."""
        rows, sources, targets = wanted.nonzero(as_tuple=True)
        source, target = encoding.nodes[rows, sources], encoding.nodes[rows, targets]
        logits: Tensor = self.edge(torch.cat([target, source, target - source, encoding.pairs[wanted]], -1))
        return logits

    def loss(self, encoding: Encoding, answers: Sequence[bool], proofs: Sequence[Proof]) -> Tensor:
        count, size = encoding.is_real.shape
        nodes = torch.zeros(count, size, dtype=torch.bool)
        edges = torch.zeros(count, size, size, dtype=torch.bool)
        for table, cells in (
            (nodes, [(row, node) for row, proof in enumerate(proofs) for node in proof.nodes]),
            (edges, [(row, *edge) for row, proof in enumerate(proofs) for edge in proof.edges]),
        ):
            table[torch.tensor(cells, dtype=torch.long).view(-1, table.dim()).unbind(1)] = True
        nodes, edges = nodes.to(encoding.is_real), edges.to(encoding.is_real)
        unmasked = possible_edges(nodes, encoding.is_rule)
        return (
            mean_loss(self.answer(encoding.statement), nodes.new_tensor(answers))
            + mean_loss(self.node(encoding.nodes[encoding.is_real]), nodes[encoding.is_real])
            + mean_loss(self.edges(encoding, unmasked), edges[unmasked])
        )
