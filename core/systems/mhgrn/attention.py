"""Read a forward pass back as attention on edges, as paths, and as tables of weights.

A walk's *pooled weight* is its share of the walks of its length into its answer node, times that
length's weight, times the node's pooling weight.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, HeatMap, Trace, Triple, Walk, plain
from hopscope.core.knowledge.schema import Schema
from hopscope.core.models.subgraphs import QUESTION, Batch
from hopscope.core.models.walks import Walks

PATHS_PER_CHOICE = 6


@dataclass
class Pass:
    batch: Batch
    walks: Walks
    logits: Tensor
    relation_weights: Tensor
    """[choices, relations]"""
    normalisers: Tensor
    hop_weights: Tensor
    """Both [answer nodes, K]."""
    pooling: Tensor
    """[answer nodes], the mean of the heads."""

    @property
    def pooled_scale(self) -> Tensor:
        """[answer nodes, K]: turns a walk's weight into its pooled weight."""
        return (self.normalisers * self.hop_weights * self.pooling[:, None]).detach()


def trace(run: Pass, edge_count: int) -> Trace:
    batch = run.batch
    attention = np.zeros((len(batch.unit_statements), edge_count))
    np.add.at(attention, (batch.node_units[batch.sources], batch.arc_edges), _arc_shares(run))
    return Trace(attention, _paths(run))


def _arc_shares(run: Pass) -> Array:
    """Each walk's pooled weight, split evenly among its arcs.

    A walk's weight is a product of its arcs' weights, so w * d/dw sums the walks through an arc.
    """
    with torch.enable_grad():
        weights = run.walks.arc_weights.detach().requires_grad_()
        hop_count = len(run.walks.hops)
        ones = (
            weights.new_ones(len(run.batch.types), 1),
            weights.new_ones(hop_count, len(run.walks.transitions) + 1, 1),
        )
        totals = replace(run.walks, arc_weights=weights).sum(*ones)[..., 0]
        lengths = torch.arange(1, hop_count + 1, device=weights.device)
        (slopes,) = torch.autograd.grad((totals * run.pooled_scale / lengths).sum(), weights)
    return (slopes * weights).detach().cpu().numpy()


def _paths(run: Pass) -> list[list[Walk]]:
    """The heaviest walks that start at a question concept and visit no node twice."""
    batch, scale = run.batch, run.pooled_scale.cpu().numpy()
    paths: list[list[Walk]] = [[] for _ in batch.unit_statements]
    for hop, (arcs, weights) in enumerate(run.walks.heaviest(batch.types == QUESTION, PATHS_PER_CHOICE)):
        nodes = np.column_stack([batch.sources[arcs[:, 0]], batch.targets[arcs]])
        pooled = weights * scale[np.searchsorted(run.walks.answers, nodes[:, -1]), hop]
        for row in np.flatnonzero((np.diff(np.sort(nodes), axis=1) > 0).all(1)):
            walk = Walk(tuple(batch.arc_edges[arcs[row]].tolist()), float(pooled[row]))
            paths[batch.node_units[nodes[row, 0]]].append(walk)
    return [sorted(walks, key=lambda walk: -walk.weight)[:PATHS_PER_CHOICE] for walks in paths]


def heat_maps(run: Pass, graph: Graph, node_ids: list[str], schema: Schema) -> list[HeatMap]:
    batch, labels = run.batch, list(graph.concepts)
    present, answers = np.unique(batch.relations), run.walks.answers
    titles = [*schema.groups, *(f"{group} (back)" for group in schema.groups)]
    relations = [titles[relation] for relation in present]

    def triples(arcs: Array) -> list[Triple]:
        return [graph.edges[edge].triple for edge in np.unique(batch.arc_edges[arcs])]

    def values(weights: Tensor) -> Array:
        return weights.detach().cpu().numpy()

    maps = [
        HeatMap(
            "Relation weights",
            "How much each choice favours a step along each merged relation. Above 1 is favoured.",
            relations,
            labels,
            values(run.relation_weights)[:, present].T,
            lambda row, column: triples(
                (batch.relations == present[row]) & (batch.node_units[batch.sources] == column)
            ),
        ),
        HeatMap(
            "Transition weights",
            "The factor for following one relation (row) with another (column). "
            "It is the same for every question.",
            relations,
            relations,
            values(run.walks.transitions)[np.ix_(present, present)],
            lambda row, column: triples(np.isin(batch.relations, present[[row, column]])),
        ),
        HeatMap(
            "Hop and pooling weights",
            "For each concept of a choice: "
            "the weight of each walk length, and the concept's share of the choice.",
            [
                f"{labels[batch.node_units[node]]} · {plain(node_ids[batch.local_nodes[node]])}"
                for node in answers
            ],
            [*(f"{hops}-hop" for hops in range(1, len(run.walks.hops) + 1)), "pooling"],
            np.column_stack([values(run.hop_weights), values(run.pooling)]),
            lambda row, column: triples(batch.targets == answers[row]),
        ),
    ]
    return [heat_map for heat_map in maps if heat_map.rows]
