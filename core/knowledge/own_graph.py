"""A user's file of triples, in place of ConceptNet."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import pyarrow as pa

from hopscope.core.data.fields import PART, Fields, Reading, parse_fields
from hopscope.core.data.layouts import TRIPLE_ROLES
from hopscope.core.knowledge.store import Store, content_hash, open_store
from hopscope.core.knowledge.triples import TripleFile
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.files import digest


class OwnGraph:
    def __init__(self, path: Path, fields: Fields | str | None = None) -> None:
        self.path, self._fields = path, parse_fields(fields, [*TRIPLE_ROLES, PART])

    def store(self, all_relations: bool = False) -> Store:
        return open_store(self.path, all_relations, self._facts, code_version(__name__), self._fields)

    @property
    def reading(self) -> Reading:
        """Kept beside the store, so that a large file is read once."""

        def read_again() -> Reading:
            file = TripleFile(self.path, self._fields)
            file.facts()
            return file.reading

        return self._kept_reading(read_again)

    def _facts(self, path: Path) -> pa.Table:
        file = TripleFile(path, self._fields)
        facts = file.facts()
        self._kept_reading(lambda: file.reading)
        return facts

    def _kept_reading(self, read: Callable[[], Reading]) -> Reading:
        shelf = Shelf("graph-readings", digest(self._fields), __name__)
        (kept,) = shelf.get_json([content_hash(self.path)], str, lambda _: [asdict(read())], "", 1)
        return replace(Reading(**kept), file=self.path.name)
