"""A graph's relations: their names, their wording, and the groups that the models read.

>>> schema = Schema("Zoo", (Relation("eats", "eats", "Diet"), Relation("feeds", "feeds", "Diet", True)))
>>> schema.ids["feeds"], schema.groups, schema.directed_groups
(1, ['Diet'], {'eats': 0, 'feeds': 1})
"""

from dataclasses import dataclass, field

from hopscope.core.runtime.lazy import lazy


@dataclass(frozen=True)
class Relation:
    """Two that differ only in how they are worded or asked about are equal: the same weights serve both."""

    name: str
    wording: str = field(compare=False)
    group: str
    """MHGRN's merged relation. Merging is for the model only; people always see the original."""
    flipped: bool = False
    dictionary: bool = False
    """It is about words rather than things, so models leave it out by default."""
    inherits: bool = field(default=False, compare=False)
    """What holds of its tail holds of its head."""
    forms: tuple[str, ...] | None = field(default=None, compare=False)
    """Questions about it, written as in `assets/forms`. With None they are made from its wording."""


@dataclass(frozen=True)
class Schema:
    """A store has one, and a checkpoint records the one that it was trained on."""

    title: str
    relations: tuple[Relation, ...]

    @lazy
    def by_name(self) -> dict[str, Relation]:
        return {relation.name: relation for relation in self.relations}

    @lazy
    def names(self) -> list[str]:
        return list(self.by_name)

    @lazy
    def ids(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @lazy
    def groups(self) -> list[str]:
        return sorted({relation.group for relation in self.relations})

    @lazy
    def directed_groups(self) -> dict[str, int]:
        """Each relation's place in `groups`; that plus their number, where it runs against its group."""
        return {r.name: self.groups.index(r.group) + len(self.groups) * r.flipped for r in self.relations}
