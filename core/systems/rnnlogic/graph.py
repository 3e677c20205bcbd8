"""A knowledge graph as one sparse matrix, in which each relation has an inverse.

Relation 2k runs along the k-th name's triples and 2k + 1 against them, so `r ^ 1` inverts `r`.

>>> graph = KnowledgeGraph.of([Triple("ann", "mother", "bo")])
>>> graph.relation_name(1), graph.neighbours(graph.entity("Bo"), 1).tolist()
('!mother', [0])
"""

import copy
import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from hopscope.core.arrays import Array, expand
from hopscope.core.contract import Triple, concept_name
from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import field_name
from hopscope.core.runtime.lazy import lazy

INVERSE = "!"
MAX_RELATIONS, MAX_ROWS = 1000, 100_000_000
_MAX_SUGGESTED_FROM = 50_000


def loose(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    return concept_name(unicodedata.normalize("NFKC", name))


def forwards(triple: Triple) -> Triple:
    """
    >>> forwards(Triple("bo", "!mother", "ann"))
    Triple(head='ann', relation='mother', tail='bo')
    """
    if triple.relation.startswith(INVERSE):
        return Triple(triple.tail, triple.relation.removeprefix(INVERSE), triple.head)
    return triple


def both_ways(facts: Array) -> Array:
    return np.concatenate([facts, facts[:, ::-1] ^ np.array([0, 1, 0])])


def number_triples(splits: Iterable[Iterable[Triple]]) -> tuple[list[str], list[str], list[Array]]:
    """The entities, the relations, and each split's distinct facts. The order of the rows does not matter."""
    stated = [set(map(forwards, split)) for split in splits]
    everything = set[Triple]().union(*stated)
    entities, entity = _numbering({end for triple in everything for end in (triple.head, triple.tail)})
    relations, relation = _numbering({triple.relation for triple in everything})
    rows = (sorted({(entity[h], 2 * relation[r], entity[t]) for h, r, t in split}) for split in stated)
    return entities, relations, [np.array(facts, np.int64).reshape(-1, 3) for facts in rows]


def _numbering(spellings: set[str]) -> tuple[list[str], dict[str, int]]:
    shown = dict(sorted((loose(name), name) for name in spellings))
    numbers = {key: number for number, key in enumerate(shown)}
    return list(shown.values()), {name: numbers[loose(name)] for name in spellings}


class Names:
    """Numbered names, found whatever their case and spacing."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, number: int) -> str:
        return self.names[number]

    def find(self, name: str) -> int | None:
        return self._numbers.get(loose(name))

    def hint(self, name: str) -> str:
        close = difflib.get_close_matches(name, self.names[:_MAX_SUGGESTED_FROM], n=1)
        return f"did you mean {close[0]}?" if close else f"try {', '.join(self.names[:3])}"

    @lazy
    def _numbers(self) -> dict[str, int]:
        return {loose(name): number for number, name in enumerate(self.names)}


class KnowledgeGraph:
    def __init__(self, entities: Names, relations: Names, facts: Array) -> None:
        """`facts` is [triples, 3]: the head, the relation (an even number) and the tail."""
        self.entities, self.relations, self.facts = entities, relations, facts
        self.size, self.relation_count = len(entities), 2 * len(relations)
        if len(relations) > MAX_RELATIONS or self.size * self.relation_count > MAX_ROWS:
            raise InputError(
                f"the graph has {self.size:,} entities and {len(relations):,} relations; the limits are "
                f"{MAX_RELATIONS:,} relations, and {MAX_ROWS // 2:,} for the two numbers' product. "
                "With no header, columns are read as head, relation, tail"
            )
        heads, kinds, tails = both_ways(facts).T.astype(np.int32)
        self.matrix = csr_array(
            (np.ones(len(heads), np.float32), (kinds * self.size + heads, tails)),
            shape=(self.relation_count * self.size, self.size),
        )
        """The relations' adjacency matrices, one above the other. A cut edge holds 0."""
        self.matrix.data[:] = 1  # A repeated triple is one edge.

    @classmethod
    def of(cls, triples: Iterable[Triple]) -> Self:
        entities, relations, (facts,) = number_triples([triples])
        return cls(Names(entities), Names(relations), facts)

    def entity(self, name: str) -> int:
        if (found := self.entities.find(name)) is None:
            raise InputError(f"the graph has no entity {name!r}; {self.entities.hint(name)}")
        return found

    def relation(self, name: str) -> int:
        if (found := self.find_relation(name)) is None:
            raise InputError(f"the graph has no relation {name!r}; {self.relations.hint(name)}")
        return found

    def find_relation(self, name: str) -> int | None:
        """Punctuation may be left out, as in `hypernym` for `_hypernym`."""
        bare = name.strip().removeprefix(INVERSE)
        found = self.relations.find(bare)
        if found is None and field_name(bare):
            alike = [
                n for n, known in enumerate(self.relations.names) if field_name(known) == field_name(bare)
            ]
            found = alike[0] if len(alike) == 1 else None
        return None if found is None else 2 * found + name.strip().startswith(INVERSE)

    def find_edge(self, triple: Triple) -> tuple[int, int, int] | None:
        head, name, tail = forwards(triple)
        start, relation, end = self.entities.find(head), self.find_relation(name), self.entities.find(tail)
        if start is None or relation is None or end is None or end not in self.neighbours(start, relation):
            return None
        return start, relation, end

    def relation_name(self, relation: int) -> str:
        return (INVERSE if relation & 1 else "") + self.relations[relation // 2]

    def triple(self, head: int, relation: int, tail: int) -> Triple:
        """The fact as it was stated, whichever way it is walked."""
        return forwards(Triple(self.entities[head], self.relation_name(relation), self.entities[tail]))

    def numbered(self, triples: Iterable[Triple]) -> Array:
        rows = [(self.entity(h), self.relation(r), self.entity(t)) for h, r, t in map(forwards, triples)]
        return np.array(rows, np.int64).reshape(-1, 3)

    def neighbours(self, entity: int, relation: int) -> Array:
        row = self._row(entity, relation)
        return np.asarray(self.matrix.indices[row][self.matrix.data[row] > 0])

    def degrees(self, entities: Array, relations: Array | int) -> Array:
        rows = relations * self.size + entities
        return np.asarray(self.matrix.indptr[rows + 1] - self.matrix.indptr[rows])

    def joining(self, heads: Array, tails: Array) -> Array:
        """[pairs, relations]: whether the relation leads from the head to the tail."""
        rows = np.arange(self.relation_count) * self.size + heads[:, None]
        owner, places = expand(self.matrix.indptr, rows.ravel())
        is_joined = np.zeros(rows.size, bool)
        is_joined[owner[self.matrix.indices[places] == tails[owner // self.relation_count]]] = True
        return is_joined.reshape(rows.shape)

    def queries(self, relation: int) -> Array:
        """[edges, 3]: the relation's edges."""
        facts = self.facts[self.facts[:, 1] == relation & ~1]
        return both_ways(facts)[len(facts) :] if relation & 1 else facts

    def adding(self, facts: Array) -> "KnowledgeGraph":
        if not len(facts):
            return self
        return KnowledgeGraph(self.entities, self.relations, np.concatenate([self.facts, facts]))

    def without(self, facts: Array) -> Self:
        """A copy for grounding, with these edges and their inverses cut. It shares the large index."""
        if not len(facts):
            return self
        cut = copy.copy(self)
        cut.matrix = copy.copy(self.matrix)
        cut.matrix.data = self.matrix.data.copy()
        heads, relations, tails = both_ways(facts).T
        owner, places = expand(self.matrix.indptr, relations * self.size + heads)
        cut.matrix.data[places[self.matrix.indices[places] == tails[owner]]] = 0
        return cut

    def _row(self, entity: int, relation: int) -> slice:
        row = relation * self.size + entity
        return slice(*self.matrix.indptr[row : row + 2])
