"""The relation-count baseline: a linear score over the relations on 1- and 2-hop paths. It reads no text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph
from hopscope.core.models.base import GraphModel, Settings, Trace, Variant
from hopscope.core.models.features import Features
from hopscope.core.models.subgraphs import (
    ANSWER,
    QUESTION,
    RELATION_COUNT,
    Batch,
    Reading,
    read_subgraphs,
)
from hopscope.core.models.walks import plan_hops

_PATTERNS = RELATION_COUNT * (RELATION_COUNT + 1)


@dataclass(frozen=True)
class CountSettings(Settings):
    epochs: float = 3
    learning_rate: float = 1e-2


class RelationCount(GraphModel):
    title = "Relation count"
    stages = ("subgraph",)
    settings_type = CountSettings

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.pattern_scores = nn.Parameter(torch.zeros(_PATTERNS))

    def read(self, graph: Graph, features: Features) -> Reading:
        return read_subgraphs(graph, features, hop_count=2)

    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        batch = Batch(variants)
        logits = self.tensor(np.log1p(_count_patterns(batch))) @ self.pattern_scores
        return list(logits[batch.units_of_choices].split(batch.choice_counts))

    def trace(self, graph: Graph, variant: Variant) -> Trace:
        return Trace(np.zeros((len(graph.concepts), len(graph.edges))), [[] for _ in graph.concepts])


def _count_patterns(batch: Batch) -> Array:
    first, second = plan_hops(batch.sources, batch.targets, batch.types == ANSWER, 2)
    first_arcs = np.concatenate([second.arcs, first.arcs[second.before]])
    last_arcs = np.concatenate([second.arcs, second.arcs[second.after]])
    lead_in = np.concatenate(
        [np.full(len(second.arcs), RELATION_COUNT), batch.relations[first.arcs[second.before]]]
    )
    cells = (
        batch.node_units[batch.targets[last_arcs]] * _PATTERNS
        + lead_in * RELATION_COUNT
        + batch.relations[last_arcs]
    )
    from_question = batch.types[batch.sources[first_arcs]] == QUESTION
    return np.bincount(cells[from_question], minlength=len(batch.unit_statements) * _PATTERNS).reshape(
        -1, _PATTERNS
    )
