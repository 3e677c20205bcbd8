"""Weighted rules, and their checkpoint. It names relations, and never an entity or a triple."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from hopscope.core.arrays import Array
from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.cards import read_weights, reading_checkpoint, write_checkpoint
from hopscope.core.runtime.lazy import lazy
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph
from hopscope.core.systems.rnnlogic.path_counts import Body, Trie

ARCHITECTURE = "rnnlogic"
damped = np.log1p
"""Of a rule's count of paths. Each further path adds less, so hubs do not drown the rest."""
_COLUMNS = {"weights": np.float32, "precisions": np.float16, "priors": np.float16, "rounds": np.uint8}


@dataclass(eq=False)
class Rules:
    """Those of one relation, with their bodies `in_order`."""

    bodies: list[Body]
    weights: Array
    precisions: Array
    priors: Array
    """The generator's log-probabilities."""
    rounds: Array
    """The round of EM that first proposed each; 0 for a mined rule."""

    @lazy
    def trie(self) -> Trie:
        return Trie(self.bodies)

    def taking(self, places: Array) -> "Rules":
        return Rules(
            [self.bodies[place] for place in places], *(getattr(self, name)[places] for name in _COLUMNS)
        )

    def score(self, counts: csr_array) -> tuple[Array, Array]:
        """For each column of [rules, columns] counts: its score, and whether any rule reaches it."""
        features = csr_array((damped(counts.data, dtype=float), counts.indices, counts.indptr), counts.shape)
        is_reached = np.zeros(counts.shape[1], bool)
        is_reached[counts.indices] = True
        return self.weights.astype(float) @ features, is_reached


class RuleSet:
    """Every relation's rules, numbered as one graph numbers its relations."""

    def __init__(self, columns: Mapping[str, Array]) -> None:
        """`relations` has each rule's head, and `bodies` is padded with -1."""
        self._columns = columns
        self._made: dict[int, Rules] = {}

    def __len__(self) -> int:
        return len(self._columns["relations"])

    def __getitem__(self, relation: int) -> Rules:
        if relation not in self._made:
            places = np.flatnonzero(self._columns["relations"] == relation)
            bodies = [
                tuple(step for step in row if step >= 0) for row in self._columns["bodies"][places].tolist()
            ]
            rules = Rules(
                bodies, *(self._columns[name][places].astype(kind) for name, kind in _COLUMNS.items())
            )
            order = sorted(range(len(bodies)), key=lambda place: (len(bodies[place]), bodies[place]))
            self._made[relation] = rules.taking(np.array(order, int))
        return self._made[relation]

    @classmethod
    def of(cls, rules: Mapping[int, Rules]) -> Self:
        bodies = [body for own in rules.values() for body in own.bodies]
        length = max([1, *map(len, bodies)])
        columns = {
            name: np.concatenate([getattr(own, name) for own in rules.values()]).astype(kind)
            for name, kind in _COLUMNS.items()
        }
        padded = np.array([body + (-1,) * (length - len(body)) for body in bodies], np.int16).reshape(
            -1, length
        )
        heads = np.repeat(list(rules), [len(own.bodies) for own in rules.values()]).astype(np.int16)
        return cls(columns | {"bodies": padded, "relations": heads})

    def save(self, path: Path, graph: KnowledgeGraph, card: dict[str, Any]) -> None:
        import torch

        card = {"architecture": ARCHITECTURE, "relations": list(graph.relations.names)} | card
        write_checkpoint(
            path, card, {name: torch.from_numpy(column) for name, column in self._columns.items()}
        )

    @classmethod
    def load(cls, path: Path, graph: KnowledgeGraph) -> Self:
        """Relations are matched by name. A rule that names one which the graph lacks is left out."""
        with reading_checkpoint(path) as card:
            found = (graph.relations.find(name) for name in card["relations"])
            numbers = [-2 if place is None else 2 * place + way for place in found for way in (0, 1)]
            stored, renumber = read_weights(path, kind="numpy"), np.array([*numbers, -1], np.int16)
            columns = {name: stored[name] for name in _COLUMNS}
            try:
                columns |= {name: renumber[stored[name]] for name in ("relations", "bodies")}
                is_usable = (columns["relations"] >= 0) & (columns["bodies"] >= -1).all(axis=1)
                usable = cls({name: column[is_usable] for name, column in columns.items()})
            except IndexError as error:
                raise ValueError from error
        if max(numbers, default=-2) < 0:
            raise InputError(f"the rules in {path.name} are about other relations than this graph's")
        return usable
