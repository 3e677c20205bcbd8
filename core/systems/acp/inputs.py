"""Pad ACP's graphs to one size. Place 0 of each is the global node, and place 1 the AMR's root."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, Variant
from hopscope.core.models.base import distinct_readings
from hopscope.core.models.features import Features
from hopscope.core.systems.acp.paths import MAX_PATH_EDGES, Labels, check_steps, search_steps, shortest_paths

KIND_FEATURES = 4
DEPTHS = MAX_PATH_EDGES + 2


@dataclass
class ACPInputs:
    features: Features
    labels: Array
    label_count: int
    kinds: Array
    """[N, 4]: AMR concept, frame, the question's unknown, and anchor."""
    steps: float
    """Of the search for its shortest paths."""


def read_graph(graph: Graph, features: Features, known: Labels) -> ACPInputs:
    nodes = [graph.nodes[node_id] for node_id in features.node_ids]
    kinds = [[n.kind == "amr", n.kind == "frame", n.id.startswith("amr-unknown"), n.anchor] for n in nodes]
    labels = [known.id(edge.triple.relation) for edge in graph.edges]
    steps = search_steps(features.starts, features.ends, len(nodes))
    check_steps(steps)
    return ACPInputs(features, np.array(labels, np.int64), known.count, np.array(kinds, np.float32), steps)


def _padded(arrays: Sequence[Array], offsets: tuple[int, ...] = (0,)) -> Array:
    """Stack arrays of unequal shapes. `offsets` leaves room at the start of the first axes."""
    offsets += (0,) * (arrays[0].ndim - len(offsets))
    stacked = np.zeros(
        (len(arrays), *np.max([array.shape for array in arrays], 0) + offsets), arrays[0].dtype
    )
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(slice(start, start + size) for start, size in zip(offsets, array.shape, strict=True))] = (
            array
        )
    return stacked


class Batch:
    """Features are kept once for each reading; `used` gives each variant's reading."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        readings, self.used = distinct_readings(variants)
        features = [reading.features for reading in readings]
        self.choice_counts = [len(variant.reading.features.choices) for variant in variants]
        self.vectors = _padded([f.vectors for f in features], (1,))
        self.own = _padded([np.hstack([r.features.own, r.kinds]) for r in readings], (1,))
        self.against = _padded([f.against for f in features], (0, 1))
        self.choices = _padded([f.choices for f in features])
        self.cues = _padded([f.cues for f in features])
        self.tuned = [f.statements for f in features if f.statements is not None]
        self.questions = np.stack([f.question for f in features])[:, None].repeat(self.choices.shape[1], 1)

        size = self.own.shape[1]
        first_nodes = np.repeat(np.arange(len(variants)) * size + 1, [keep.sum() for _, keep in variants])
        starts = np.concatenate([reading.features.starts[keep] for reading, keep in variants]) + first_nodes
        ends = np.concatenate([reading.features.ends[keep] for reading, keep in variants]) + first_nodes
        labels = np.concatenate([reading.labels[keep] for reading, keep in variants])
        self.starts, self.ends, self.labels = starts, ends, labels
        self.rivals = np.concatenate([reading.features.rivals[keep] for reading, keep in variants])
        self.levels, self.distances = shortest_paths(
            starts, ends, labels, readings[0].label_count, len(variants), size
        )
        self.depths = (self.distances[:, 1] % DEPTHS).astype(np.int64)

        # A concept whose links are all cut leaves the graph, or its mere presence would still tell.
        self.present = _padded([r.kinds[:, :2].any(1) for r in readings], (1,))[self.used]
        self.present[:, 0] = True
        self.present.flat[starts] = self.present.flat[ends] = True
