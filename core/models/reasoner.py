"""A graph model with all that feeds it: from questions to graphs to the graph term."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch

from hopscope.core.amr.parser import Parser
from hopscope.core.arrays import Array
from hopscope.core.contract import Edge, Graph, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import DataFolder
from hopscope.core.knowledge.own_graph import OwnGraph
from hopscope.core.knowledge.store import NO_STORE, Store, open_store
from hopscope.core.models.base import GraphModel, Variant
from hopscope.core.models.encoder import SentenceEncoder
from hopscope.core.models.joint.scorer import TunedScorer
from hopscope.core.models.text import input_key
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.files import CHECKPOINTS, digest, file_stamp

if TYPE_CHECKING:
    from hopscope.core.knowledge.corpus import Corpus
    from hopscope.core.roles.tagger import RoleTagger

CONTROLS = {
    "no-edges": "No edges",
    "shuffled": "Edges shuffled",
    "relations-shuffled": "Relations shuffled",
    "no-direct": "No direct question-to-choice edges",
}
_SHUFFLED_COLUMN = {"shuffled": "tails", "relations-shuffled": "relations"}
# Raise this when grounding, graph building or features change, so that no stale score is served.
PIPELINE_VERSION = 2


class Tools:
    """What all graph models share. Each part loads when it is first used."""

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


class Reasoner:
    def __init__(
        self,
        model: GraphModel,
        checkpoint: str,
        tools: Tools,
        title: str = "",
        tuned: TunedScorer | None = None,
    ) -> None:
        """`tuned` is the encoder that a joint model was trained with."""
        self.tuned = tuned
        self.model, self.tools, self.title = model.to(tools.device), tools, title or model.title
        self.store, self.provenance = NO_STORE, {"checkpoint": checkpoint} | model.sources(tools)
        if model.reads_conceptnet:
            self.store = tools.store(model.settings.all_relations)
            self.provenance |= {"conceptnet": self.store.version, "encoder": tools.encoder.shelf.version}
        if model.reads_amr:
            self.provenance["parser"] = tools.parser.version
        self.version = digest(PIPELINE_VERSION, self.provenance)

    def graphs(self, questions: Sequence[Question], store: Store | None = None) -> list[Graph]:
        texts = [question.text for question in questions]
        parses = self.tools.parser.parse(texts) if self.model.reads_amr else [""] * len(texts)
        return self.model.build_all(questions, store or self.store, parses, self.tools)

    def read(self, questions: Sequence[Question], graphs: Sequence[Graph]) -> list[Variant]:
        """Each graph as the model's input, less the edges that are cut."""
        readings = self.model.read_all(questions, graphs, self.store, self.tools)
        if self.tuned:
            for reading, statements in zip(readings, self.tuned.statements(questions), strict=True):
                reading.features.statements = self.model.tensor(statements)
        return [
            Variant(reading, np.array([edge.status == "kept" for edge in graph.edges], bool))
            for graph, reading in zip(graphs, readings, strict=True)
        ]

    @torch.no_grad()
    def run(self, variants: Sequence[Variant]) -> list[Array]:
        """The graph term, a log-probability for each choice, for each variant."""
        size = self.model.variants_per_batch
        rows = [
            row
            for start in range(0, len(variants), size)
            for row in self.model(variants[start : start + size])
        ]
        table = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-torch.inf)
        scores = table.cpu().double().log_softmax(1).numpy()
        return [score[: len(row)] for score, row in zip(scores, rows, strict=True)]

    def scores(self, questions: Sequence[Question], control: str | None = None) -> list[Array]:
        """The graph term for many questions, cached."""
        if control is not None and control not in CONTROLS:
            raise InputError(f"there is no control {control!r}; choose from {', '.join(CONTROLS)}")
        column = _SHUFFLED_COLUMN.get(control or "")
        # Shuffled only if some score is missing, and then once.
        store = cache(lambda: self.store.shuffled(column) if column else self.store)

        def compute(batch: Sequence[Question]) -> list[bytes]:
            graphs = self.graphs(batch, store())
            for graph in graphs if control in ("no-edges", "no-direct") else ():
                for edge in graph.edges:
                    if edge.is_fact and (control == "no-edges" or _is_direct(graph, edge)):
                        edge.status = "cut"
            return [scores.tobytes() for scores in self.run(self.read(batch, graphs))]

        title = f"Running {self.title}" + (f" ({control})" if control else "")
        rows = self._shelf(control).get(questions, input_key, compute, title, 128)
        return [np.frombuffer(row) for row in rows]

    def has_scored(self, questions: Sequence[Question], control: str | None = None) -> bool:
        return self._shelf(control).has_all(map(input_key, questions))

    def _shelf(self, control: str | None) -> Shelf:
        return Shelf("graph-scores", f"{self.version} {control}")


def _is_direct(graph: Graph, edge: Edge) -> bool:
    start, end = graph.nodes[edge.start], graph.nodes[edge.end]
    return any(
        (a.side == "question" or bool(a.spans)) and bool(b.choices) for a, b in ((start, end), (end, start))
    )
