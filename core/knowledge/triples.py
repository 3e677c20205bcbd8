"""Read a user's own knowledge graph: a table of head, relation and tail."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pyarrow as pa

from hopscope.core.contract import Triple, concept_name
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import MAX_CHOICE_LENGTH
from hopscope.core.data.answers import plain_text
from hopscope.core.data.fields import PART, Fields, Reading, Unclear, parse_fields
from hopscope.core.data.layouts import TRIPLE_ROLES, Roles, names_any
from hopscope.core.data.records import Shape, check_rows, open_table
from hopscope.core.data.text_files import Record, at_line, count_lines, field_name
from hopscope.core.knowledge.relations import RELATION_IDS, RELATIONS, relation_name

MAX_TRIPLES = 5_000_000
_UNUSED_RELATIONS = {
    *("desireof", "externalurl", "haspaincharacter", "haspainintensity", "inheritsfrom", "locationofaction"),
    *("nothasa", "notisa", "notmadeof", "notusedfor", "notcauses", "obstructedby"),
}
"""ConceptNet's own, in other versions and in its research copies. No model here reads them."""
_CONCEPTNET_RELATIONS = {*map(field_name, RELATIONS), *_UNUSED_RELATIONS}
_URI = re.compile(r"(?:https?://(?:api\.)?conceptnet\.io)?/(?:c/en/([^/]+)(?:/.*)?|r/(.+?)/?)")
_NAMED_LINES = 5


class TripleFile:
    """Its triples as they are written. Odd rows are skipped, and `reading` then names them."""

    def __init__(self, path: Path, fields: Fields | str | None = None) -> None:
        self.path, chosen = path, parse_fields(fields, [*TRIPLE_ROLES, PART])
        check_rows(path, count_lines(path), MAX_TRIPLES)

        def is_header(keys: set[str]) -> bool:
            is_named = (names_any(keys, pattern, chosen.get(role)) for role, pattern in TRIPLE_ROLES.items())
            return all(is_named) or keys >= {"arg1", "rel", "arg2"}

        def is_data(cells: list[str]) -> bool:
            is_chosen = any(names_any(set(map(field_name, cells)), "-", name) for name in chosen.values())
            return len(cells) > 2 and not is_chosen

        self._table = open_table(path, Shape(is_header, is_data, MAX_TRIPLES), chosen.get(PART))
        self._roles = Roles(self._table, "triples", TRIPLE_ROLES, chosen)
        if len(self._table.names) < 2:
            raise InputError(f"{path.name} is no table; part its columns with commas, semicolons, tabs or |")
        if len(self._table.names) < 3:
            raise InputError(f"{path.name} has two columns; a triple needs a head, a relation and a tail")
        self._weight: str | None = None
        if not self._table.has_header and not all(self._roles.names.values()):
            self._place_columns()
        for role in TRIPLE_ROLES:
            self._roles.require(role)
        self._counts, self._lines = Counter[str](), dict[str, list[int]]()

    def __iter__(self) -> Iterator[tuple[int, Triple]]:
        is_empty = True
        for line, record in self._table:
            triple = Triple(*(self._name(role, record) for role in TRIPLE_ROLES))
            if not all(triple):
                if not str(next(iter(record.values()), "")).startswith("#"):
                    self.skip(line, "a head, relation or tail is blank")
            elif self._weight and re.fullmatch(r"0(\.0*)?|-[\d.]+", str(record[self._weight])):
                self.skip(line, "they are marked false")
            else:
                is_empty = False
                yield line, triple
        if is_empty:
            raise self._no_triples()

    def facts(self) -> pa.Table:
        """Those with ConceptNet's relations, in the same columns as `read_dump` gives."""
        rows, parts = self._facts(), []
        while batch := list(islice(rows, 50_000)):
            parts.append(pa.table(list(map(list, zip(*batch, strict=True))), names=list(TRIPLE_ROLES)))
        if not parts:
            raise self._no_triples()
        facts = pa.concat_tables(parts).group_by(list(TRIPLE_ROLES), use_threads=False).aggregate([])
        return facts.append_column("weight", pa.nulls(len(facts), pa.float32()))

    def skip(self, line: int, reason: str) -> None:
        self._counts[reason] += 1
        if self._counts[reason] <= _NAMED_LINES:
            self._lines.setdefault(reason, []).append(line)

    @property
    def reading(self) -> Reading:
        notices = []
        for reason, count in self._counts.items():
            lines = ", ".join(map(str, self._lines[reason])) + (" and more" if count > _NAMED_LINES else "")
            rows = "1 row" if count == 1 else f"{count:,} rows"
            notices.append(f"Skipped {rows}, as {reason}: {self._table.unit} {lines}.")
        return Reading(self.path.name, self._roles.fields, notices)

    def _facts(self) -> Iterator[tuple[str, int, str]]:
        for line, triple in self:
            head, tail = concept_name(triple.head), concept_name(triple.tail)
            try:
                relation = _relation_id(triple.relation)
            except InputError as error:
                with at_line(self.path, line, self._table.unit):
                    raise InputError(f"{error}. A graph's own relations are not read") from None
            if relation is None:
                self.skip(line, "the models do not read that relation of ConceptNet's")
            elif head.startswith("/c/") or tail.startswith("/c/"):
                self.skip(line, "a concept is not English")
            elif head == tail:
                self.skip(line, "a concept is linked to itself")
            elif max(len(head), len(tail)) > MAX_CHOICE_LENGTH:
                self.skip(line, f"a concept has over {MAX_CHOICE_LENGTH} characters")
            else:
                yield head, relation, tail

    def _name(self, role: str, record: Record) -> str:
        name = plain_text(self._roles.cell(role, record))
        if uri := _URI.fullmatch(name):
            return uri[1] or uri[2]
        # CSKG names a node by an id, such as `Q1234`, and lists its words in another column.
        words = (
            role != "relation"
            and not name.startswith("/c/")
            and record.get(f"{self._roles.names[role][0]};label")
        )
        return plain_text(words).partition("|")[0] if words else name

    def _place_columns(self) -> None:
        """With no header, the relation stands in the middle, or first as in ConceptNet's copies."""
        names, file = self._table.names, self.path.name
        rows = [
            [plain_text(record.get(name))[:100] for name in names[:5]] for record in self._table.head(1000)
        ]
        columns = [[row[place] for row in rows] for place in range(min(len(names), 5))]
        filled = [place for place, cells in enumerate(columns) if any(cells)]
        used = list(range(filled[0], filled[-1] + 1)) if filled else []
        known = [place for place in used if 2 * sum(map(_is_conceptnet, columns[place])) > len(rows)]
        stated = [names.index(name) for name in self._roles.names["relation"]]
        if rows and rows[0][0].startswith("/a/["):
            used, stated = used[1:4], [1]  # ConceptNet's dump.
        if len(used) < 3:
            raise InputError(f"{file} is no table of triples: each needs a head, a relation and a tail")
        places = stated or ([used[1]] if used[1] in known else known) or _unlinked(columns, used[:3])
        relation = places[0] if places else used[1]
        if not stated and relation != used[1] and not (known and relation == used[0]):
            place = "first" if relation == used[0] else "last"
            cause = (
                f"{file} seems to have its relations {place}; add a header that names head, relation and tail"
            )
            raise Unclear(cause, "relation")
        ends = [names[place] for place in used if place != relation]
        if relation == used[0] and len(ends) == 3 and _are_weights(columns[used[3]]):
            self._weight = ends.pop()
        free = [name for name in ends if name not in (*self._roles.names["head"], *self._roles.names["tail"])]
        wanted = [role for role in ("head", "tail") if not self._roles.names[role]]
        if len(free) > len(wanted):
            raise Unclear(
                f"{file}: more than three columns need the header head, relation, tail",
                wanted[0] if wanted else "relation",
            )
        self._roles.names |= {"relation": [names[relation]]} | {
            r: [n] for r, n in zip(wanted, free, strict=False)
        }

    def _no_triples(self) -> InputError:
        return InputError(
            " ".join([f"{self.path.name} holds no triples.", *self.reading.notices]).rstrip(".")
        )


def _are_weights(cells: list[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", cell)) for cell in cells) >= len(cells)


def _is_conceptnet(relation: str) -> bool:
    return field_name(relation.removeprefix("/r/")) in _CONCEPTNET_RELATIONS


@lru_cache(maxsize=1024)
def _relation_id(text: str) -> int | None:
    return None if field_name(text) in _UNUSED_RELATIONS else RELATION_IDS[relation_name(text)]


def _unlinked(columns: list[list[str]], places: list[int]) -> list[int]:
    """The column that shares no name with two that share several, and has fewer names: relations."""
    sets = {place: set(columns[place]) for place in places}
    found = []
    for place, own in sets.items():
        first, second = (names for other, names in sets.items() if other != place)
        if len(first & second) > 2 and not own & (first | second) and len(own) < min(len(first), len(second)):
            found.append(place)
    return found
