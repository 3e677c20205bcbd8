"""A scorer that reads a store's facts. It answers whole sets of questions, also with its graph damaged."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from functools import cache
from typing import TYPE_CHECKING, Self

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Edge, Graph, Offers, Question, Scorer, Scores, Variant
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.store import Store
from hopscope.core.knowledge.subgraph import DEFAULT_NODE_CAP, choice_subgraphs
from hopscope.core.models.scores import log_softmax
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.files import digest
from hopscope.core.runtime.hub import HubModel

if TYPE_CHECKING:
    from hopscope.core.models.tools import Tools

CONTROLS = {
    "no-edges": "No edges",
    "shuffled": "Edges shuffled",
    "relations-shuffled": "Relations shuffled",
    "no-direct": "No direct question-to-choice edges",
}
_SHUFFLED_COLUMN = {"shuffled": "tails", "relations-shuffled": "relations"}


class Reasoner(Scorer):
    """A subclass needs only a `title` and `logits`. Each reading is then the question and its graph."""

    offers = Offers(added_edges=True)
    hub_models: Sequence[HubModel] = ()
    """Those that new text needs."""
    own_text: object = None
    """The text model that it was trained with, if any."""

    def __init__(self, tools: "Tools", checkpoint: str = "", store: Store | None = None) -> None:
        """`checkpoint` is the version of its weights."""
        self.tools, self.store = tools, store or tools.store()
        self.modules = [type(self).__module__]
        self.provenance = {"checkpoint": checkpoint, "conceptnet": self.store.version}

    @property
    def version(self) -> str:  # type: ignore[override]
        return digest(self.provenance, code_version(*self.modules), self.tools.device.type)

    def on(self, store: Store) -> Self:
        """The same model over other facts."""
        other = copy(self)
        other.store, other.provenance = store, self.provenance | {"conceptnet": store.version}
        return other

    def graphs(self, questions: Sequence[Question], parses: Sequence[str | None] = ()) -> list[Graph]:
        return [choice_subgraphs(question, self.store, DEFAULT_NODE_CAP) for question in questions]

    @abstractmethod
    def logits(self, variants: Sequence[Variant]) -> list[Array]: ...

    def score(self, variants: Sequence[Variant]) -> list[Scores]:
        """As log-probabilities."""
        rows = self.logits(variants)
        if len(set(map(len, rows))) == 1:  # The cuts of one question are many, so they go together.
            return list(map(Scores, log_softmax(np.array(rows, float))))
        return [Scores(log_softmax(np.array(row, float))) for row in rows]

    def score_questions(self, questions: Sequence[Question], control: str | None = None) -> list[Array]:
        """Log-probabilities, cached."""
        if control is not None and control not in CONTROLS:
            raise InputError(f"there is no control {control!r}; choose from {', '.join(CONTROLS)}")
        column = _SHUFFLED_COLUMN.get(control or "")
        # Shuffled only if some score is missing, and then once.
        builder = cache(lambda: self.on(self.store.shuffled(column)) if column else self)

        def compute(batch: Sequence[Question]) -> list[bytes]:
            graphs = builder().graphs(batch)
            for graph in graphs if control in ("no-edges", "no-direct") else ():
                for edge in graph.edges:
                    if edge.is_fact and (control == "no-edges" or _is_direct(graph, edge)):
                        edge.status = "cut"
            return [scores.total.tobytes() for scores in self.score(whole_variants(self, batch, graphs))]

        title = f"Running {self.title}" + (f" ({control})" if control else "")
        rows = self._shelf(control).get(questions, Question.key, compute, title, 128)
        return [np.frombuffer(row) for row in rows]

    def has_scored(self, questions: Sequence[Question], control: str | None = None) -> bool:
        return self._shelf(control).has_all(map(Question.key, questions))

    def _shelf(self, control: str | None) -> Shelf:
        return Shelf("graph-scores", f"{self.version} {control}")


def whole_variants(scorer: Scorer, questions: Sequence[Question], graphs: Sequence[Graph]) -> list[Variant]:
    """Each graph as the model's input, less the edges that are cut."""
    return [
        Variant(reading, np.array([edge.status == "kept" for edge in graph.edges], bool))
        for graph, reading in zip(graphs, scorer.read(questions, graphs), strict=True)
    ]


def _is_direct(graph: Graph, edge: Edge) -> bool:
    start, end = graph.nodes[edge.start], graph.nodes[edge.end]
    return any(
        (a.side == "question" or bool(a.spans)) and bool(b.choices) for a, b in ((start, end), (end, start))
    )
