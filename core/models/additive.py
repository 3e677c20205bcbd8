"""The scorer that pairs a reasoner with a text model: score = text term + weight * graph term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, HeatMap, Question, Scorer, Scores, Trace, Triple, Variant
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.runtime.files import digest
from hopscope.core.runtime.hub import HubModel


class TextScorer(Protocol):
    version: str
    hub_models: Sequence[HubModel]
    """Those that new text needs."""

    def score(self, questions: Sequence[Question]) -> list[Array]:
        """A log-probability for each choice."""

    def has_scored(self, questions: Sequence[Question]) -> bool:
        """Whether scoring them starts no long job."""


class _Paired(NamedTuple):
    text_scores: Array
    reading: Any


def _unpaired(variant: Variant) -> Variant:
    return Variant(variant.reading.reading, variant.keep)


@dataclass(unsafe_hash=True)
class Additive(Scorer):
    """The text term does not depend on the graph, so an edit reruns only the reasoner."""

    reasoner: Reasoner
    text: TextScorer
    text_model: str = "none"
    weight: float = 1.0

    def __post_init__(self) -> None:
        reasoner = self.reasoner
        self.title, self.stages, self.edge_seconds = reasoner.title, reasoner.stages, reasoner.edge_seconds
        self.offers = replace(reasoner.offers, terms=True)
        self.provenance = reasoner.provenance | {"text_model": self.text.version}
        if reasoner.tools.data.is_sample:
            self.provenance["data"] = "sample"
        self.version = digest(reasoner.version, self.text.version, self.weight)

    def missing_downloads(self) -> list[HubModel]:
        """The hub models that new text needs and that this machine lacks."""
        needed = dict.fromkeys([*self.reasoner.hub_models, *self.text.hub_models])
        return [model for model in needed if not model.local_folder()]

    def graphs(self, questions: Sequence[Question], parses: Sequence[str | None] = ()) -> list[Graph]:
        return self.reasoner.graphs(questions, parses)

    def read(self, questions: Sequence[Question], graphs: Sequence[Graph]) -> list[Any]:
        readings = self.reasoner.read(questions, graphs)
        return list(map(_Paired, self.text.score(questions), readings))

    def score(self, variants: Sequence[Variant]) -> list[Scores]:
        graph_scores = self.reasoner.score(list(map(_unpaired, variants)))
        return [
            self._added(variant.reading.text_scores, scores.total)
            for variant, scores in zip(variants, graph_scores, strict=True)
        ]

    def score_questions(self, questions: Sequence[Question], control: str | None = None) -> list[Scores]:
        graph_scores = self.reasoner.score_questions(questions, control)
        return list(map(self._added, self.text.score(questions), graph_scores))

    def _added(self, text: Array, graph: Array) -> Scores:
        return Scores(text + self.weight * graph, text, graph)

    def cost(self, variant: Variant) -> float:
        return self.reasoner.cost(_unpaired(variant))

    def add(self, graph: Graph, triple: Triple) -> None:
        self.reasoner.add(graph, triple)

    def trace(self, graph: Graph, variant: Variant) -> Trace | None:
        return self.reasoner.trace(graph, _unpaired(variant))

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        return self.reasoner.heat_maps(graph, _unpaired(variant))
