"""All shortest paths between all nodes, as label sequences, and the GRU that encodes them.

Every part of a shortest path is a shortest path. So the distinct sequences form a trie, and the
GRU needs one step for each sequence in each direction, however long the sequence is.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.arrays import Array, distinct, expand, row_starts
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.schema import Schema

MAX_PATH_EDGES = 8
MAX_STEPS = 8_000_000
"""Of the search through one graph: about 0.2 s and 400 MB."""
_ROLES = """ARG0 ARG1 ARG2 ARG3 ARG4 op snt mod domain location time purpose manner condition polarity poss
    quant degree name part source destination direction path instrument beneficiary accompanier topic
    duration frequency concession consist-of medium example unit mode phrase""".split()  # noqa: SIM905
TOO_LONG, SELF, FROM_GLOBAL, TO_GLOBAL = range(4)


class Labels:
    """AMR's roles, then the schema's relations. Adding their `count` to one gives the opposite edge's."""

    def __init__(self, schema: Schema) -> None:
        self._ids = {name: index for index, name in enumerate(["other", *_ROLES, *schema.names])}
        self.count = 1 + len(_ROLES) + len(schema.names)

    def id(self, relation: str) -> int:
        return self._ids.get(relation) or self._ids.get(relation.rstrip("0123456789"), 0)


@dataclass
class Level:
    """The shortest paths of one length. Each distinct sequence refers to two of the level before."""

    pairs: Array
    sequences: Array
    """For each path: its cell in the [graphs, N, N] table, and its sequence."""
    prefixes: Array
    last_labels: Array
    suffixes: Array
    first_labels: Array


def search_steps(starts: Array, ends: Array, size: int) -> float:
    """How many steps `shortest_paths` takes on one graph, counted without taking them.

    >>> search_steps(np.array([0, 1]), np.array([1, 2]), 3)
    12.0
    """
    arcs = np.zeros((size, size), np.float32)
    np.add.at(arcs, (np.concatenate([starts, ends]), np.concatenate([ends, starts])), 1)
    paths = np.eye(size, dtype=np.float32)
    is_reached, steps = paths > 0, 0.0
    for _ in range(MAX_PATH_EDGES):
        walks = paths @ arcs
        steps += float(walks.sum())
        paths = np.where(is_reached, 0, walks)
        is_reached |= walks > 0
    return steps


def check_steps(steps: float, limit: int = MAX_STEPS) -> None:
    if steps > limit:
        raise InputError(
            "this graph has too many paths for ACP, which reads every shortest one; "
            "shorten the question, or give the AMR fewer re-entrancies"
        )


def shortest_paths(
    starts: Array, ends: Array, labels: Array, label_count: int, graphs: int, size: int
) -> tuple[list[Level], Array]:
    """Breadth-first search from every node of every graph at once. Node i of graph g is g * size + i.

    Returns the levels, and the distances as [graphs, size, size], -1 beyond the longest path.
    """
    sources, kinds = np.concatenate([starts, ends]), 2 * label_count
    order = np.argsort(sources, kind="stable")
    targets = np.concatenate([ends, starts])[order]
    labels = np.concatenate([labels, labels + label_count])[order]
    arc_starts, columns = row_starts(sources[order], graphs * size), targets % size

    at = np.arange(graphs * size)
    rows, sequences = at * size, np.zeros(len(at), np.int64)
    distances = np.full(graphs * size * size, -1, np.int8)
    distances[rows + at % size] = 0
    levels: list[Level] = []
    earlier_codes = np.zeros(1, np.int64)
    for length in range(1, MAX_PATH_EDGES + 1):
        # A cut can turn very many long paths into shortest ones.
        check_steps((arc_starts[at + 1] - arc_starts[at]).sum(), 2 * MAX_STEPS)
        path, arc = expand(arc_starts, at)
        pairs = rows[path] + columns[arc]
        fresh = np.flatnonzero(distances[pairs] < 0)
        if not len(fresh):
            break
        path, arc, pairs = path[fresh], arc[fresh], pairs[fresh]
        distances[pairs] = length
        codes, sequences = distinct(sequences[path] * kinds + labels[arc])
        prefixes, last = np.divmod(codes, kinds)
        suffixes, first = prefixes, last
        if levels:
            suffixes = np.searchsorted(earlier_codes, levels[-1].suffixes[prefixes] * kinds + last)
            first = levels[-1].first_labels[prefixes]
        rows, at, earlier_codes = rows[path], targets[arc], codes
        levels.append(Level(pairs, sequences, prefixes, last, suffixes, first))
    return levels, distances.reshape(graphs, size, size)


class PathEncoder(nn.Module):
    """A bidirectional GRU over labels. A pair's vector is the mean over its shortest paths."""

    def __init__(self, width: int, label_count: int) -> None:
        super().__init__()
        self.labels, self.special = nn.Embedding(2 * label_count, width), nn.Embedding(4, width)
        self.onward, self.backward = nn.GRUCell(width, width), nn.GRUCell(width, width)
        self.project = nn.Linear(2 * width, width)

    def forward(self, levels: list[Level], distances: Array) -> Tensor:
        """[graphs, N, N, width], where node 0 of each graph is the global node."""

        def index(values: Array) -> Tensor:
            return torch.from_numpy(values).to(self.special.weight.device)

        tokens = np.where(distances == 0, SELF, TOO_LONG)
        tokens[:, 0, 1:], tokens[:, 1:, 0] = FROM_GLOBAL, TO_GLOBAL
        unreached = np.flatnonzero(distances <= 0)
        pairs, rows, table = [unreached], [tokens.ravel()[unreached]], [self.special.weight]
        onward = backward = self.special.weight.new_zeros(1, self.onward.hidden_size)
        for level in levels:
            onward = self.onward(
                self.labels(index(level.last_labels)), onward.index_select(0, index(level.prefixes))
            )
            backward = self.backward(
                self.labels(index(level.first_labels)), backward.index_select(0, index(level.suffixes))
            )
            pairs.append(level.pairs)
            rows.append(level.sequences + sum(map(len, table)))
            table.append(self.project(torch.cat([onward, backward], 1)))
        cells = np.concatenate(pairs)
        members = np.concatenate(rows)[np.argsort(cells, kind="stable")]
        offsets = row_starts(cells, distances.size)[:-1]
        means = nn.functional.embedding_bag(index(members), torch.cat(table), index(offsets), mode="mean")
        return means.view(*distances.shape, -1)
