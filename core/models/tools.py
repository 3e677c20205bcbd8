"""The data, the device, the store and the frozen models that feed every system."""

import threading
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import torch

from hopscope.core.amr.parser import Parser
from hopscope.core.data.sources import DataFolder
from hopscope.core.knowledge.own_graph import OwnGraph
from hopscope.core.knowledge.store import Store, open_store
from hopscope.core.models.encoder import SentenceEncoder
from hopscope.core.runtime.files import CHECKPOINTS, file_stamp

if TYPE_CHECKING:
    from hopscope.core.knowledge.corpus import Corpus
    from hopscope.core.roles.tagger import RoleTagger

Kept = TypeVar("Kept")


class Tools:
    """What all systems share. Each part loads when it is first used."""

    def __init__(
        self,
        data: DataFolder,
        device: torch.device,
        parser: Path | None = None,
        graph: OwnGraph | None = None,
        corpus: Path | None = None,
        roles: Path | None = None,
    ) -> None:
        self.data, self.device, self.encoder = data, device, SentenceEncoder(device)
        self._parser_checkpoint = parser or CHECKPOINTS / "amr-parser.safetensors"
        self.graph, self._corpus, self._roles = graph, corpus, roles
        self._open_store = lru_cache(maxsize=2)(self._read_store)
        self._kept: dict[tuple[object, ...], Any] = {}
        self._lock = threading.RLock()
        self._open_parser = lru_cache(maxsize=1)(lambda stamp, path: Parser(path, device))

    def store(self, all_relations: bool = False) -> Store:
        """Opened again if its file has changed."""
        path = self.graph.path if self.graph else self.data.conceptnet
        return self._open_store(file_stamp(path), all_relations)

    def _read_store(self, stamp: str, all_relations: bool) -> Store:
        if self.graph:
            return self.graph.store(all_relations)
        return open_store(self.data.conceptnet, all_relations)

    @property
    def parser(self) -> Parser:
        return self._open_parser(file_stamp(self._parser_checkpoint), self._parser_checkpoint)

    @cached_property
    def corpus(self) -> "Corpus":
        from hopscope.core.knowledge.corpus import open_corpus

        return open_corpus(self._corpus or self.data.path / "corpus")

    @cached_property
    def tagger(self) -> "RoleTagger":
        from hopscope.core.roles.tagger import CHECKPOINT, RoleTagger

        return RoleTagger(self._roles or CHECKPOINT, self.device)

    def keep(self, key: tuple[object, ...], make: Callable[[], Kept]) -> Kept:
        """One model for each key, which holds all that would make it another."""
        with self._lock:
            if key not in self._kept:
                self._kept[key] = make()
            kept: Kept = self._kept[key]
            return kept
