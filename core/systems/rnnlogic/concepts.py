"""The ConceptNet store as a graph for rules. Names stay in the store, so it opens without reading them."""

import numpy as np

from hopscope.core.arrays import Array, distinct, find_sorted
from hopscope.core.contract import concept_name
from hopscope.core.knowledge.store import Store
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph, Names

ONE_IN = 100
"""One triple in so many is held out for validation, and another for testing."""


class _Concepts(Names):
    def __init__(self, store: Store, ids: Array) -> None:
        self.store, self.ids = store, ids

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, number: int) -> str:
        return self.store.names(self.ids[[number]])[0]

    def find(self, name: str) -> int | None:
        (place,), (is_there,) = find_sorted(self.ids, self.store.ids([concept_name(name)]))
        return int(place) if is_there else None

    def hint(self, name: str) -> str:
        return "try a shorter phrase, or the singular"


def concept_graph(store: Store) -> KnowledgeGraph:
    """Without the dictionary relations, which follow the others in the schema."""
    names = [relation.name for relation in store.schema.relations if not relation.dictionary]
    heads, relations, tails = (store.arrays[column] for column in ("heads", "relations", "tails"))
    is_used = relations < len(names)
    ids, ends = distinct(np.concatenate([heads[is_used], tails[is_used]]))
    starts, stops = np.split(ends, 2)
    facts = np.stack([starts, 2 * relations[is_used].astype(np.int64), stops], axis=1)
    return KnowledgeGraph(_Concepts(store, ids), Names(names), facts)


def hold_out(graph: KnowledgeGraph) -> list[Array]:
    """The training, validation and test facts. A hash of its names places each, whatever the copy."""
    assert isinstance(graph.entities, _Concepts)
    hashes = graph.entities.store.arrays["hashes"][graph.entities.ids]
    heads, relations, tails = graph.facts.T
    lots = ((hashes[heads] ^ (hashes[tails] >> 7)) + relations.astype(np.uint64)) % ONE_IN
    return [graph.facts[lots > 1], graph.facts[lots == 0], graph.facts[lots == 1]]
