"""Open a graph by its name or path, with its held-out triples and its rules."""

import io
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import MAX_CHOICE_LENGTH
from hopscope.core.data.fetched import find_fetched, require_fetched
from hopscope.core.data.fields import Reading
from hopscope.core.data.sources import DataFolder
from hopscope.core.data.text_files import at_line
from hopscope.core.knowledge.store import Store, open_store
from hopscope.core.knowledge.triples import TripleFile
from hopscope.core.runtime.cache import Shelf, may_store
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.files import cache_folder, digest, file_digest, file_stamp
from hopscope.core.runtime.lazy import lazy
from hopscope.core.systems.rnnlogic.concepts import concept_graph, hold_out
from hopscope.core.systems.rnnlogic.data import CONCEPTNET, FAMILY, FAMILY_FILE, NAMED, shipped_rules
from hopscope.core.systems.rnnlogic.graph import INVERSE, KnowledgeGraph, Names, number_triples
from hopscope.core.systems.rnnlogic.settings import RuleSettings

SPLITS = ("train", "valid", "test")


class Splits(NamedTuple):
    training: KnowledgeGraph
    valid: Array
    test: Array
    readings: Sequence[Reading] = ()


@dataclass
class Knowledge:
    """Nothing is read until it is needed."""

    name: str
    """A key of NAMED, or empty for a user's own triples."""
    files: dict[str, Path]
    """By split."""
    store: Store | None = None
    fields: str = ""
    """Lines of ROLE=NAME, for files whose columns are unclear."""

    @property
    def title(self) -> str:
        return NAMED[self.name].title if self.name else "your triples"

    @property
    def settings(self) -> RuleSettings:
        return NAMED[self.name].settings if self.name else RuleSettings()

    @property
    def version(self) -> str:
        stamps = {split: file_stamp(path) for split, path in self.files.items()}
        return digest(self.name, self.store.version if self.store else stamps, self.fields)

    @property
    def notices(self) -> list[str]:
        """On the rows of a user's own files that were skipped."""
        return [] if self.name else [notice for reading in self.splits.readings for notice in reading.notices]

    @lazy
    def graph(self) -> KnowledgeGraph:
        """What queries are grounded on: all of ConceptNet, and otherwise the training triples."""
        return concept_graph(self.store) if self.store else self.splits.training

    @lazy
    def splits(self) -> Splits:
        if self.store:
            entities, relations = self.graph.entities, self.graph.relations
            training, valid, test = hold_out(self.graph)
            readings = []
        else:
            shelf = Shelf("numbered-triples", "", __name__)
            (packed,) = shelf.get([self], lambda own: own.version, lambda _: [self._packed()], "", 1)
            arrays = np.load(io.BytesIO(packed))
            *names, notes = json.loads(arrays["names"].tobytes())
            entities, relations = map(Names, names)
            readings = [Reading(**note) for note in notes]
            training, valid, test = (arrays[split].astype(np.int64) for split in SPLITS)
        return Splits(KnowledgeGraph(entities, relations, training), valid, test, readings)

    def _packed(self) -> bytes:
        files = {split: TripleFile(path, self.fields) for split, path in self.files.items()}
        entities, relations, facts = number_triples(read_any(files[s]) if s in files else [] for s in SPLITS)
        names = entities, relations, [asdict(file.reading) for file in files.values()]
        arrays = {split: rows.astype(np.int32) for split, rows in zip(SPLITS, facts, strict=True)}
        packed = io.BytesIO()
        np.savez(
            packed, allow_pickle=False, names=np.frombuffer(json.dumps(names).encode(), np.uint8), **arrays
        )
        return packed.getvalue()

    def rules_file(self, device: str | None = None) -> Path:
        """The shipped rules. Those of a user's own triples are learned on first use, and cached."""
        if self.name:
            return shipped_rules(self.name)
        key = digest(code_version(__name__), file_digest(self.files["train"]), self.fields)
        path = cache_folder() / "rules" / f"{key}.safetensors"
        if not path.exists():
            if not may_store.get():
                raise InputError("this read-only server has not learned that graph's rules")
            self.train(self.settings, path, device)
        return path

    def train(self, settings: RuleSettings, output: Path, device: str | None = None) -> None:
        graph = self.splits.training  # Bad input is refused before torch loads.
        from hopscope.core.runtime.devices import choose_device, enough_memory
        from hopscope.core.systems.rnnlogic.train import learn_rules

        chosen = choose_device(device)
        with enough_memory(chosen):
            rules = learn_rules(graph, settings, chosen)
        rules.save(output, graph, {"dataset": self.name, "settings": asdict(settings)})


def read_any(file: TripleFile) -> Iterator[Triple]:
    """Triples with relations of any name."""
    for line, triple in file:
        if max(map(len, triple)) > MAX_CHOICE_LENGTH or triple.relation.removeprefix(INVERSE)[:1] in (
            "",
            INVERSE,
        ):
            with at_line(file.path, line):
                raise InputError(
                    f"a name has at most {MAX_CHOICE_LENGTH} characters, and one {INVERSE} before a relation "
                    "marks its inverse"
                )
        yield Triple(*map(sys.intern, triple))


def available(data: DataFolder) -> list[str]:
    """The named graphs that need no download."""
    return [
        n for n, named in NAMED.items() if not named.folder or find_fetched(data, f"{named.folder}/train.txt")
    ]


def open_knowledge(
    given: Path | str, data: DataFolder, store: Callable[[], Store] | None = None
) -> Knowledge:
    """A name in NAMED, a file of triples, or a folder of `train`, `valid` and `test` files."""
    name = given.strip().lower() if isinstance(given, str) else ""
    if name == FAMILY:
        return Knowledge(name, {"train": FAMILY_FILE})
    if name == CONCEPTNET:
        return Knowledge(name, {}, store() if store else open_store(data.conceptnet))
    if name in NAMED:
        return Knowledge(
            name, {s: require_fetched(data, f"{NAMED[name].folder}/{s}.txt", "kgc") for s in SPLITS}
        )
    path = Path(given).expanduser()
    if not path.exists():
        raise InputError(f"there is no graph {str(given)!r}; give {', '.join(NAMED)}, or a file of triples")
    if not path.is_dir():
        return Knowledge("", {"train": path})
    found = {
        split: sorted(f for f in path.iterdir() if f.name.lower().startswith(f"{split}.")) for split in SPLITS
    }
    if not found["train"]:
        raise InputError(f"{path} has no file of training triples, such as train.txt or train.csv")
    if twice := next((files for files in found.values() if len(files) > 1), None):
        raise InputError(f"{path} has both {twice[0].name} and {twice[1].name}; keep one")
    return Knowledge("", {split: files[0] for split, files in found.items() if files})
