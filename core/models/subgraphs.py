"""Lay many choices' subgraphs side by side as one graph of edge lists."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hopscope.core.arrays import Array, distinct, examples_of
from hopscope.core.contract import LABELS, Graph, Variant
from hopscope.core.knowledge.schema import Schema
from hopscope.core.models.base import distinct_readings
from hopscope.core.models.features import Features, spread
from hopscope.core.runtime.lazy import lazy

QUESTION, ANSWER, OTHER = range(3)


@dataclass
class SubgraphInputs:
    features: Features
    relations: Array
    group_count: int
    """Relation r carries a message from head to tail, and r + group_count carries it back."""
    edge_features: Array
    """[E, 2]: the cosine between each edge's ends, and its rivals."""
    types: Array
    """[C, N]"""
    matters: Array
    """[C, E]: the edge is in the choice's graph, on some walk into an answer node."""

    @lazy
    def cost(self) -> float:
        """As `Scorer.cost`, for two hops."""
        return 2e-7 * int(self.matters.sum())


def read_subgraphs(graph: Graph, features: Features, hop_count: int, schema: Schema) -> SubgraphInputs:
    starts, ends = features.starts, features.ends
    is_answer = features.against[:, :, 1] > 0
    held = np.array([[edge.serves(label) for edge in graph.edges] for label in graph.concepts], bool)
    near = is_answer.copy()
    for _ in range(hop_count):
        matters = held & (near[:, starts] | near[:, ends])
        choice, edge = matters.nonzero()
        near[choice, starts[edge]] = near[choice, ends[edge]] = True
    vectors = features.vectors.astype(np.float32)
    return SubgraphInputs(
        features,
        relations=np.array([schema.directed_groups[edge.triple.relation] for edge in graph.edges], np.int64),
        group_count=len(schema.groups),
        edge_features=np.column_stack([spread((vectors @ vectors.T)[starts, ends]), features.rivals]),
        types=np.where(is_answer, ANSWER, np.where(features.own[:, 3] > 0, QUESTION, OTHER)),
        matters=matters,
    )


class Batch:
    """A *unit* is one choice's subgraph under one variant. Units that are alike are scored once.

    Whatever does not depend on the edges is computed once for each *slot*: a node seen from a choice.
    """

    def __init__(self, variants: Sequence[Variant]) -> None:
        readings, used = distinct_readings(variants)
        features = [reading.features for reading in readings]
        self.choice_counts = [len(variant.reading.types) for variant in variants]
        self.questions = np.concatenate([np.broadcast_to(f.question, f.choices.shape) for f in features])
        self.choices = np.concatenate([f.choices for f in features])
        self.cues = np.concatenate([f.cues for f in features])
        self.tuned = [f.statements for f in features if f.statements is not None]
        first_statement = np.cumsum([0, *(len(f.choices) for f in features)])
        first_node = np.cumsum([0, *(len(f.own) for f in features)])
        first_edge = np.cumsum([0, *(len(f.starts) for f in features)])
        first_slot = np.cumsum([0, *(r.types.size for r in readings)])

        units: dict[tuple[int, int, bytes], int] = {}
        self.units_of_choices = []
        masks: list[Array] = []
        for variant, reading in zip(variants, used.tolist(), strict=True):
            for choice, mask in enumerate(variant.reading.matters & variant.keep):
                self.units_of_choices.append(units.setdefault((reading, choice, mask.tobytes()), len(units)))
                if len(units) > len(masks):
                    masks.append(mask.nonzero()[0])
        unit_reading, unit_choice = np.array([key[:2] for key in units]).T
        self.unit_statements = first_statement[unit_reading] + unit_choice
        node_counts = np.diff(first_node)[unit_reading]
        unit_first_node = np.cumsum(node_counts) - node_counts

        edge_units = np.repeat(np.arange(len(masks)), [len(mask) for mask in masks])
        local_edges = np.concatenate(masks)
        edges = local_edges + first_edge[unit_reading][edge_units]
        starts = np.concatenate([f.starts for f in features])[edges] + unit_first_node[edge_units]
        ends = np.concatenate([f.ends for f in features])[edges] + unit_first_node[edge_units]

        # Keep only answer nodes and the ends of edges.
        node_units = np.repeat(np.arange(len(masks)), node_counts)
        local_nodes = np.arange(len(node_units)) - unit_first_node[node_units]
        slots = (first_slot[unit_reading] + unit_choice * node_counts)[node_units] + local_nodes
        types = np.concatenate([reading.types.ravel() for reading in readings])[slots]
        present = types == ANSWER
        present[starts] = present[ends] = True
        place = np.cumsum(present) - 1
        self.node_units, self.local_nodes, self.types = (
            node_units[present],
            local_nodes[present],
            types[present],
        )

        used_slots, self.node_slots = distinct(slots[present])
        examples = examples_of(self.node_slots, len(used_slots))
        slot_nodes = (first_node[unit_reading][self.node_units] + self.local_nodes)[examples]
        used_nodes, self.slot_vectors = distinct(slot_nodes)
        self.vectors = np.concatenate([f.vectors for f in features])[used_nodes]
        self.slot_types = self.types[examples]
        against = np.concatenate([f.against.reshape(-1, f.against.shape[2]) for f in features])
        self.slot_features = np.hstack(
            [np.concatenate([f.own for f in features])[slot_nodes], against[used_slots]]
        )

        relations = np.concatenate([reading.relations for reading in readings])[edges]
        self.sources, self.targets = (
            place[np.concatenate([starts, ends])],
            place[np.concatenate([ends, starts])],
        )
        groups = readings[0].group_count
        self.relations = np.concatenate([relations, (relations + groups) % (2 * groups)])
        self.arc_edges = np.tile(local_edges, 2)

        # An arc's weight is the same in every variant, so one example of each is enough.
        codes, kinds = distinct(edges * len(LABELS) + unit_choice[edge_units])
        examples = examples_of(kinds, len(codes))
        self.example_arcs = np.concatenate([examples, examples + len(edges)])
        self.arc_examples = np.concatenate([kinds, kinds + len(codes)])
        edge_features = np.concatenate([reading.edge_features for reading in readings])
        self.example_features = np.tile(edge_features[edges[examples]], (2, 1))
