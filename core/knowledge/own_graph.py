"""A user's file of triples, in place of ConceptNet."""

from dataclasses import dataclass
from pathlib import Path

from hopscope.core.data.fields import Fields
from hopscope.core.knowledge.store import Store, open_store
from hopscope.core.knowledge.triples import read_triples


@dataclass(eq=False)
class OwnGraph:
    path: Path
    fields: Fields | str | None = None

    def store(self, all_relations: bool = False) -> Store:
        return open_store(self.path, all_relations, read_triples)
