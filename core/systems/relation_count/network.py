"""The relation-count baseline: a linear score over the relations on 1- and 2-hop paths. It reads no text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, Variant
from hopscope.core.models.base import GraphModel, Settings
from hopscope.core.models.features import Features
from hopscope.core.models.subgraphs import ANSWER, QUESTION, Batch, SubgraphInputs, read_subgraphs
from hopscope.core.models.walks import plan_hops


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
        self.relations = 2 * len(settings.schema.groups)
        self.pattern_scores = nn.Parameter(torch.zeros(self.relations * (self.relations + 1)))

    def read(self, graph: Graph, features: Features) -> SubgraphInputs:
        return read_subgraphs(graph, features, 2, self.settings.schema)

    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        batch = Batch(variants)
        logits = self.tensor(np.log1p(_count_patterns(batch, self.relations))) @ self.pattern_scores
        return list(logits[batch.units_of_choices].split(batch.choice_counts))

    def cost(self, variant: Variant) -> float:
        return float(variant.reading.cost)


def _count_patterns(batch: Batch, relations: int) -> Array:
    patterns = relations * (relations + 1)
    first, second = plan_hops(batch.sources, batch.targets, batch.types == ANSWER, 2)
    first_arcs = np.concatenate([second.arcs, first.arcs[second.before]])
    last_arcs = np.concatenate([second.arcs, second.arcs[second.after]])
    lead_in = np.concatenate(
        [np.full(len(second.arcs), relations), batch.relations[first.arcs[second.before]]]
    )
    cells = (
        batch.node_units[batch.targets[last_arcs]] * patterns
        + lead_in * relations
        + batch.relations[last_arcs]
    )
    from_question = batch.types[batch.sources[first_arcs]] == QUESTION
    return np.bincount(cells[from_question], minlength=len(batch.unit_statements) * patterns).reshape(
        -1, patterns
    )
