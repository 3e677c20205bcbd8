"""A what-if: changes to one question or its graph. Edits never touch stored data.

>>> edits = Edits(remove=["otter,AtLocation,river"])
>>> Edits.from_json(edits.to_json()) == edits
True
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

from hopscope.core.contract.errors import InputError
from hopscope.core.contract.graph import Triple
from hopscope.core.contract.question import Choice, Question

MAX_ADDED_TRIPLES = 50


@dataclass(frozen=True)
class Edits:
    """Triples may be given as text, `head,Relation,tail`."""

    remove: Sequence[Triple] = ()
    add: Sequence[Triple] = ()
    remove_nodes: Sequence[str] = ()
    """Cutting a node cuts all of its edges."""
    remove_relations: Sequence[str] = ()
    amr: str | None = None
    """PENMAN text to use in place of the parser's."""
    question: str | None = None
    choices: Sequence[str] = ()
    """New wording for every choice, in order."""
    remove_rules: Sequence[str] = ()
    """For a model with chain rules: bodies, as in `mother, !father`."""

    def __post_init__(self) -> None:
        # Tuples keep edits hashable, whatever sequences the caller gave.
        for name in ("remove", "add"):
            triples = (Triple.parse(t) if isinstance(t, str) else Triple(*t) for t in getattr(self, name))
            object.__setattr__(self, name, tuple(dict.fromkeys(triples)))
        for name in ("remove_nodes", "remove_relations", "choices", "remove_rules"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        if len(self.add) > MAX_ADDED_TRIPLES:
            raise InputError(f"{len(self.add)} added triples; the limit is {MAX_ADDED_TRIPLES}")

    def __bool__(self) -> bool:
        return any(getattr(self, field.name) for field in fields(self))

    def each(self) -> Iterator[tuple[str, Triple | str | None]]:
        """A field, and one item of its list; or None, for a new wording."""
        yield from ((name, None) for name in ("question", "choices", "amr") if getattr(self, name))
        for name in ("remove_rules", "remove_relations", "remove_nodes", "remove", "add"):
            yield from ((name, item) for item in getattr(self, name))

    @property
    def wording_only(self) -> "Edits":
        """The edits that build another graph, without those that change edges in it."""
        return Edits(amr=self.amr, question=self.question, choices=self.choices)

    def reword(self, question: Question) -> Question:
        if self.choices and len(self.choices) != len(question.choices):
            raise InputError(f"the edit words {len(self.choices)} choices; there are {len(question.choices)}")
        choices = tuple(map(Choice, question.labels, self.choices))
        return replace(question, text=self.question or question.text, choices=choices or question.choices)

    def to_json(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if value}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        from hopscope.core.contract.checked_json import load

        return load(cls, text, "the edits")


NO_EDITS = Edits()
