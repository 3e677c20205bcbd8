"""Link the reader's clauses into the graph that the rounds run on. Clauses with the same words meet.

Its nodes are atoms, such as (bob, red), and instances: a sentence applied to one entity. Nothing is
inferred here.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hopscope.core.arrays import Array
from hopscope.core.systems.prover.logic import Atom, Instance, Literal, Meaning, instances


class Linked(NamedTuple):
    """One theory and its statements."""

    is_rule: Array
    atom_count: int
    sentences: Array
    """Each instance's sentence."""
    supports: Array
    conditions: Array
    """A row a link: its atom, its instance, whether it is negated, and its turn among its rivals."""
    joins: Array
    """A row for each support and positive condition that share an atom."""
    statements: Array
    """A row a statement: its atom, and whether it is negated."""


def _table(rows: Sequence[Sequence[int]], width: int) -> Array:
    return np.array(rows, np.int32).reshape(-1, width)


def _leading_to(claims: Sequence[Literal], applied: Sequence[Instance]) -> list[Instance]:
    givers = defaultdict(list)
    for place, instance in enumerate(applied):
        for one in instance.conclusions:
            givers[one.atom].append(place)
    needs, places = [claim.atom for claim in claims], set()
    for atom in needs:
        for place in givers.pop(atom, ()):
            places.add(place)
            needs += [one.atom for one in applied[place].conditions]
    return [applied[place] for place in sorted(places)]


def link(
    theory: Sequence[Meaning], claims: Sequence[Literal], whole: bool = True
) -> tuple[Linked, list[Atom], list[Instance]]:
    """The graph, and what its atoms and instances stand for.

    Unless `whole`, it has only the part with a path to a statement, which gives that the same state.
    """
    atoms: dict[Atom, int] = defaultdict(lambda: len(atoms))
    applied = instances(theory, (claim.subject for claim in claims))
    applied = applied if whole else _leading_to(claims, applied)
    supporting: dict[int, list[int]] = defaultdict(list)
    supports: list[tuple[int, int, bool, int]] = []
    conditions = []
    for place, instance in enumerate(applied):
        for one in instance.conclusions:
            rivals = supporting[atoms[one.atom]]
            supports.append((atoms[one.atom], place, one.negated, len(rivals)))
            rivals.append(len(supports) - 1)
        conditions += [(atoms[one.atom], place, one.negated, n) for n, one in enumerate(instance.conditions)]
    joins = [
        (support, condition)
        for condition, (atom, _, negated, _) in enumerate(conditions)
        if not negated
        for support in supporting[atom]
    ]
    statements = _table([(atoms[claim.atom], claim.negated) for claim in claims], 2)
    linked = Linked(
        np.array([bool(meaning.conditions) for meaning in theory], bool),
        len(atoms),
        np.array([instance.sentence for instance in applied], np.int32),
        _table(supports, 4),
        _table(conditions, 4),
        _table(joins, 2),
        statements,
    )
    return linked, list(atoms), applied


class Links(NamedTuple):
    atom: Tensor
    instance: Tensor
    negated: Tensor
    turn: Tensor


class Batch:
    """Several theories as one graph. The statements of different theories share slots."""

    def __init__(self, theories: Sequence[Linked], device: torch.device) -> None:
        def joined(parts: Sequence[Array]) -> Tensor:
            return torch.from_numpy(np.concatenate(parts)).long().to(device)

        sizes = [(t.atom_count, len(t.sentences), len(t.supports), len(t.conditions)) for t in theories]
        starts = np.cumsum([(0, 0, 0, 0), *sizes], 0)
        placed = list(zip(theories, starts, strict=False))
        self.atom_count, self.instance_count = starts[-1, :2].tolist()
        self.node_count = 1 + max(len(theory.is_rule) for theory in theories)
        self.supports = Links(
            *joined([t.supports + np.array([*at[:2], 0, 0]) for t, at in placed]).T.contiguous()
        )
        self.conditions = Links(
            *joined([t.conditions + np.array([*at[:2], 0, 0]) for t, at in placed]).T.contiguous()
        )
        self.joins = joined([t.joins + at[2:] for t, at in placed]).T
        self.asked, self.denies = joined([t.statements + np.array([at[0], 0]) for t, at in placed]).T
        self.slot = joined([np.arange(len(t.statements)) for t in theories])
        self.theory = joined([np.full(len(t.statements), n) for n, t in enumerate(theories)])
        self.node = joined([t.sentences + n * self.node_count for n, t in enumerate(theories)])
        """Each instance's sentence, counted over all theories."""
        kinds = [np.pad(t.is_rule + 1, (0, self.node_count - len(t.is_rule)))[None] for t in theories]
        self.kinds = joined(kinds)
        """[theories, nodes]: 0 for padding and NAF, 1 for a fact, 2 for a rule."""
