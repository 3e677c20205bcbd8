"""Read a user's own knowledge graph: a table of head, relation and tail."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from hopscope.core.contract import Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import tidy
from hopscope.core.data.text_files import (
    SEPARATORS,
    Record,
    at_line,
    first_field,
    read_text,
    table_records,
    table_rows,
)
from hopscope.core.knowledge.relations import RELATION_IDS, as_fact

COLUMNS = {
    "head": ("head", "subject", "start", "source", "from", "startnode", "src", "node1", "entity1"),
    "relation": ("relation", "predicate", "rel", "relationship", "property", "edge", "type", "label"),
    "tail": ("tail", "object", "end", "target", "to", "endnode", "dst", "node2", "entity2"),
}
MAX_TRIPLES = 5_000_000


def triple_rows(path: Path) -> Iterator[tuple[int, Triple]]:
    """Each triple as it is written, with its line. The header may be left out."""
    text = read_text(path)
    if text.count("\n") > MAX_TRIPLES:
        raise InputError(
            f"{path.name} has over {MAX_TRIPLES:,} rows, which is the limit for a table of triples"
        )
    records = table_records(text, path, lambda names: all(names & set(known) for known in COLUMNS.values()))
    if not (records := _without_header(text, path) if records is None else records):
        raise InputError(f"{path.name} holds no triples")
    for line, record in records:
        triple = Triple(*(tidy(first_field(record, *names) or "") for names in COLUMNS.values()))
        if not all(triple):
            raise InputError(f"{path.name}, line {line}: a triple needs a head, a relation and a tail")
        yield line, triple


def read_triples(path: Path) -> pa.Table:
    """Facts with ConceptNet's relations, in the same columns as `read_dump` gives."""
    facts: dict[Triple, None] = {}
    for line, triple in triple_rows(path):
        with at_line(path, line):
            facts[as_fact(triple)] = None
    heads, relations, tails = zip(*facts, strict=True)
    ids, weights = [RELATION_IDS[name] for name in relations], pa.nulls(len(facts), pa.float32())
    return pa.table({"head": heads, "relation": ids, "tail": tails, "weight": weights})


def _without_header(text: str, path: Path) -> list[tuple[int, Record]]:
    separator = max(SEPARATORS, key=text.count)
    if separator not in text and text.strip():
        raise InputError(f"{path.name} is no table; part its columns with commas, semicolons, tabs or |")
    rows = list(table_rows(text, separator, path))
    titles = next((place for place, (_, cells) in enumerate(rows) if any(cells[1:])), 0)
    for line, cells in rows[titles:]:
        if any(cells[3:]):
            raise InputError(
                f"{path.name}, line {line}: more than three columns need the header head, relation, tail"
            )
    heads, middles, lasts = ({cell for _, cells in rows for cell in cells[n : n + 1]} for n in range(3))
    if len(heads & middles) > 2 and not heads & lasts and len(lasts) < len(middles):
        raise InputError(f"{path.name} seems to have its relations last; add the header head, tail, relation")
    return [(line, dict(zip(COLUMNS, cells, strict=False))) for line, cells in rows[titles:]]
