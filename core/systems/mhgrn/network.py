"""The network: typed nodes, structured relational attention, K-hop messages and pooling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.contract import Graph, HeatMap, Question, Trace, Variant
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.store import Store
from hopscope.core.knowledge.subgraph import DEFAULT_NODE_CAP, choice_subgraphs
from hopscope.core.models.base import DEFAULT_MIX, GraphModel, Settings
from hopscope.core.models.features import CHOICE_FEATURES, OWN_FEATURES, Features
from hopscope.core.models.layers import Narrow, Statement, mlp
from hopscope.core.models.subgraphs import ANSWER, Batch, SubgraphInputs, read_subgraphs
from hopscope.core.models.walks import Walks, plan_hops
from hopscope.core.runtime.kernels import sum_by
from hopscope.core.systems.mhgrn.attention import Pass, heat_maps, trace

POOLING_HEADS = 2
_NODE_FEATURES = OWN_FEATURES + CHOICE_FEATURES
_SCORE_LIMIT = 6.0


@dataclass(frozen=True)
class MHGRNSettings(Settings):
    epochs: float = 4
    hops: int = 2
    node_cap: int = DEFAULT_NODE_CAP
    context_links: int = 3
    width: int = 48
    vector_width: int = 16
    dropout: float = 0.3
    edge_term: bool = True
    type_transform: bool = True
    relational_attention: bool = True
    epsilon: float = 1.0
    """Added to the total walk weight. At 1, not the paper's 1e-15, a lone weak walk stays weak."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.hops <= 4 or self.width % POOLING_HEADS or self.epsilon <= 0:
            raise InputError("MHGRN needs 1 to 4 hops, an even width and a positive epsilon")


def _bounded_exp(scores: Tensor) -> Tensor:
    """Keeps a product of weights finite without subtracting a maximum, which epsilon would feel."""
    return torch.exp(_SCORE_LIMIT * torch.tanh(scores / _SCORE_LIMIT))


class MHGRN(GraphModel):
    title = "MHGRN"
    settings_type = MHGRNSettings
    settings: MHGRNSettings
    training_defaults = DEFAULT_MIX

    def __init__(self, settings: MHGRNSettings) -> None:
        super().__init__(settings)
        width, relations = settings.width, 2 * len(settings.schema.groups)
        self.statement = Statement(settings.vector_width, width, settings.dropout)
        self.narrow = Narrow(settings.vector_width, settings.dropout)
        self.node = nn.Linear(settings.vector_width + _NODE_FEATURES, width)
        self.typed = nn.Linear(width, 3 * width)
        self.start_scores, self.end_scores = mlp(width, 16, 3), mlp(width, 16, 3)
        self.relation_scores = mlp(width, 32, relations)
        self.transition_scores = nn.Parameter(torch.zeros(relations, relations))
        self.edge_ends, self.edge_own = nn.Linear(_NODE_FEATURES, 32), nn.Linear(2, 16, bias=False)
        self.edge_score = nn.Linear(16, 1)
        self.diagonals = nn.Parameter(1 + 0.1 * torch.randn(settings.hops, relations + 1, width))
        self.hop_query = nn.Linear(width, width)
        self.keep_own, self.take_messages = nn.Linear(width, width), nn.Linear(width, width)
        self.pool_query, self.pool_key = nn.Linear(width, width), nn.Linear(width, width)
        self.score = nn.Linear(2 * width, 1)

    def build(self, question: Question, store: Store, amr: str) -> Graph:
        return choice_subgraphs(question, store, self.settings.node_cap)

    def read(self, graph: Graph, features: Features) -> SubgraphInputs:
        return read_subgraphs(graph, features, self.settings.hops, self.settings.schema)

    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        batch = Batch(variants)
        return list(self.run(batch).logits[batch.units_of_choices].split(batch.choice_counts))

    def cost(self, variant: Variant) -> float:
        return float(variant.reading.cost) * self.settings.hops / 2

    def trace(self, graph: Graph, variant: Variant) -> Trace:
        return trace(self.run(Batch([variant])), len(graph.edges))

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        return heat_maps(
            self.run(Batch([variant])), graph, variant.reading.features.node_ids, self.settings.schema
        )

    def run(self, batch: Batch) -> Pass:
        tensor, width = self.tensor, self.settings.width
        tuned = torch.cat(batch.tuned) if batch.tuned else None
        statements = self.statement(tensor(batch.questions), tensor(batch.choices), tensor(batch.cues), tuned)
        vectors = self.narrow(tensor(batch.vectors)).index_select(0, tensor(batch.slot_vectors))
        slots = nn.functional.gelu(self.node(torch.cat([vectors, tensor(batch.slot_features)], 1)))
        typed = slots
        if self.settings.type_transform:
            rows = np.arange(len(slots)) * 3 + batch.slot_types
            typed = self.typed(slots).view(-1, width).index_select(0, tensor(rows))

        relation_weights = _bounded_exp(self.relation_scores(statements) * self.settings.relational_attention)
        walks = self._weigh_walks(batch, statements, relation_weights)
        answer_units = tensor(batch.node_units[walks.answers])
        answer_statements = tensor(batch.unit_statements[batch.node_units[walks.answers]])
        end_weights = _bounded_exp(self.end_scores(statements))[answer_statements, ANSWER, None]

        # A column of ones rides along, and comes out as the total weight of the walks.
        states, diagonals = (nn.functional.pad(table, (0, 1), value=1.0) for table in (typed, self.diagonals))
        sums = walks.sum(states, diagonals, batch.node_slots)
        normalisers = end_weights / (end_weights * sums[..., -1] + self.settings.epsilon)
        messages = sums[..., :-1] * normalisers[..., None]
        hop_queries = self.hop_query(statements)[answer_statements, None]
        hop_weights = ((hop_queries * messages).sum(-1) / width**0.5).softmax(1)
        own = slots[tensor(batch.node_slots[walks.answers])]
        mixed = (hop_weights[..., None] * messages).sum(1)
        answers = nn.functional.gelu(self.keep_own(own) + self.take_messages(mixed))

        unit_count, head_width = len(batch.unit_statements), width // POOLING_HEADS
        agreement = self.pool_query(statements)[answer_statements] * self.pool_key(answers)
        pooling = _bounded_exp(agreement.view(-1, POOLING_HEADS, head_width).sum(-1) / head_width**0.5)
        pooling = pooling / sum_by(pooling, answer_units, unit_count)[answer_units]
        weighted = answers * pooling.repeat_interleave(head_width, 1)
        pooled = sum_by(weighted, answer_units, unit_count)
        logits = self.score(torch.cat([pooled, statements[tensor(batch.unit_statements)]], 1))[:, 0]
        return Pass(batch, walks, logits, relation_weights, normalisers, hop_weights, pooling.mean(1))

    def _weigh_walks(self, batch: Batch, statements: Tensor, relation_weights: Tensor) -> Walks:
        tensor = self.tensor
        node_statements = batch.unit_statements[batch.node_units]
        sources, targets = batch.sources[batch.example_arcs], batch.targets[batch.example_arcs]
        rows = node_statements[sources] * relation_weights.shape[1] + batch.relations[batch.example_arcs]
        weights = relation_weights.flatten().index_select(0, tensor(rows))
        if self.settings.edge_term:
            as_source, as_target = self.edge_ends(tensor(batch.slot_features)).chunk(2, 1)
            hidden = (
                as_source.index_select(0, tensor(batch.node_slots[sources]))
                + as_target.index_select(0, tensor(batch.node_slots[targets]))
                + self.edge_own(tensor(batch.example_features))
            )
            weights = weights * _bounded_exp(self.edge_score(nn.functional.gelu(hidden))[:, 0])
        start_weights = _bounded_exp(self.start_scores(statements)).flatten()
        is_answer = batch.types == ANSWER
        return Walks(
            batch.sources,
            batch.targets,
            batch.relations,
            answers=np.flatnonzero(is_answer),
            hops=plan_hops(batch.sources, batch.targets, is_answer, self.settings.hops),
            start_weights=start_weights.index_select(0, tensor(node_statements * 3 + batch.types)),
            arc_weights=weights.index_select(0, tensor(batch.arc_examples)),
            transitions=_bounded_exp(self.transition_scores * self.settings.relational_attention),
        )
