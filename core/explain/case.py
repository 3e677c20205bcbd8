"""One question before one model: the graph that it reads, ready to be cut and scored again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from hopscope.core.amr.roles import role_sentence
from hopscope.core.arrays import Array
from hopscope.core.contract import ChoiceResult, Edge, Edits, Evidence, Explanation, Graph, Path, Question
from hopscope.core.explain.edits import apply_edits
from hopscope.core.knowledge.relations import as_fact, fact_sentence
from hopscope.core.models.base import HeatMap, Trace, Variant
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.models.scores import best, combine
from hopscope.core.models.text import TextScorer
from hopscope.core.runtime.hub import FLAN_SMALL, MINILM, HubModel
from hopscope.core.runtime.lazy import lazy

Cut = Iterable[int]
"""Places in `graph.edges`."""
DECIMALS = 6
_STOPS = (".", "!", "?", '."', ".”")


@dataclass(frozen=True)
class System:
    """A graph model paired with a text model."""

    reasoner: Reasoner
    text_model: str
    text: TextScorer
    weight: float

    def missing_downloads(self) -> list[HubModel]:
        """The hub models that new text needs and that this machine lacks."""
        needed = [MINILM, *[FLAN_SMALL] * self.reasoner.model.reads_amr]
        needed += filter(
            None, (getattr(reader, "source", None) for reader in (self.text, self.reasoner.tuned))
        )
        return [model for model in dict.fromkeys(needed) if not model.local_folder()]


def edge_sentence(edge: Edge) -> str:
    if edge.sentence:
        return edge.sentence.text
    return fact_sentence(edge.triple) if edge.is_fact else role_sentence(edge.triple)


def path_sentence(edges: Iterable[Edge]) -> str:
    clauses = [edge_sentence(edge) for edge in edges if edge.source != "grounding"]
    text = " ".join(clause if clause.endswith(_STOPS) else f"{clause};" for clause in clauses)
    return text[:1].upper() + re.sub(";$", ".", text[1:])


def _evidence(edge: Edge, label: str, attention: float, effect: float | None) -> Evidence:
    found = Evidence(*edge.triple, edge.source, attention, effect)
    if sentence := edge.sentence:
        found.text, found.origin = sentence.text, sentence.origin
        found.rank, found.place = sentence.ranks.get(label), sentence.places.get(label)
    return found


@dataclass(eq=False)
class Case:
    system: System
    question: Question
    graph: Graph
    variant: Variant
    text_scores: Array
    edits: Edits
    notices: list[str]

    @classmethod
    def open(cls, system: System, question: Question, edits: Edits) -> Self:
        return cls.open_many(system, [question], [edits])[0]

    @classmethod
    def open_many(cls, system: System, questions: Sequence[Question], edits: Sequence[Edits]) -> list[Self]:
        reasoner = system.reasoner
        questions = [change.reword(question) for question, change in zip(questions, edits, strict=True)]
        parses = [change.amr if reasoner.model.reads_amr else None for change in edits]
        built = iter(reasoner.graphs([q for q, amr in zip(questions, parses, strict=True) if not amr]))
        graphs = [
            reasoner.model.build_all([question], reasoner.store, [amr], reasoner.tools)[0]
            if amr
            else next(built)
            for question, amr in zip(questions, parses, strict=True)
        ]
        notices = [
            apply_edits(graph, change, reasoner.model) for graph, change in zip(graphs, edits, strict=True)
        ]
        for question, change, noticed in zip(questions, edits, notices, strict=True):
            if question.answer and (change.question or change.choices):
                noticed.append(f"Gold still marks {question.answer}, the answer to the original wording.")
        parts = (
            questions,
            graphs,
            reasoner.read(questions, graphs),
            system.text.score(questions),
            edits,
            notices,
        )
        return [cls(system, *row) for row in zip(*parts, strict=True)]

    def graph_scores(self, cuts: Sequence[Cut]) -> Array:
        """[cuts, choices]: the graph term from running the model again without each set of edges."""
        keys = [frozenset(cut) for cut in cuts]
        rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
        masks = np.tile(self.variant.keep, (len(rows), 1))
        for key, mask in zip(rows, masks, strict=True):
            mask[list(key)] = False
        scores = self.system.reasoner.run([Variant(self.variant.reading, mask) for mask in masks])
        return np.stack(scores)[[rows[key] for key in keys]]

    def probabilities(self, cuts: Sequence[Cut]) -> Array:
        return combine(self.text_scores, self.graph_scores(cuts), self.system.weight)

    def predictions(self, cuts: Sequence[Cut]) -> list[str]:
        return [self.question.labels[best(row)] for row in self.probabilities(cuts)]

    def edges_of(self, label: str) -> list[int]:
        """The edges of one choice's graph."""
        return [index for index in self.kept if self.graph.edges[index].serves(label)]

    @lazy
    def kept(self) -> list[int]:
        return list(np.flatnonzero(self.variant.keep).tolist())

    @lazy
    def edges_at(self) -> dict[str, list[int]]:
        incident = defaultdict(list)
        for index in self.kept:
            incident[self.graph.edges[index].start].append(index)
            incident[self.graph.edges[index].end].append(index)
        return dict(incident)

    @lazy
    def trace(self) -> Trace:
        with torch.no_grad():
            return self.system.reasoner.model.trace(self.graph, self.variant)

    @lazy
    def heat_maps(self) -> list[HeatMap]:
        with torch.no_grad():
            return self.system.reasoner.model.heat_maps(self.graph, self.variant)

    @lazy
    def explanation(self) -> Explanation:
        """The answer, with the exact effect of every edge, node and listed path."""
        walks = [walk.edges for group in self.trace.walks for walk in group]
        graph_scores = self.graph_scores(
            [(), *((index,) for index in self.kept), *self.edges_at.values(), *walks]
        )
        probabilities = combine(self.text_scores, graph_scores, self.system.weight)
        for row, index in enumerate(self.kept, 1):
            if self.graph.edges[index].source == "user":
                probabilities[row] = self._never_added(self.graph.edges[index])
        effects = (probabilities[0] - probabilities[1:]).round(DECIMALS) + 0.0
        names: list[object] = [*self.kept, *self.edges_at, *walks]
        return self._explain(
            graph_scores[0], [dict(zip(names, column, strict=True)) for column in effects.T.tolist()]
        )

    @lazy
    def outline(self) -> Explanation:
        """The explanation without its effects, which takes one run of the model."""
        return self._explain(self.graph_scores([()])[0], [{}] * len(self.question.choices))

    @property
    def is_measured(self) -> bool:
        return "explanation" in vars(self)

    def _explain(self, graph_scores: Array, effects: list[dict[object, float]]) -> Explanation:
        probabilities = combine(self.text_scores, graph_scores, self.system.weight)
        choices = list(map(self._choice, range(len(effects)), probabilities, graph_scores, effects))
        reasoner = self.system.reasoner
        return Explanation(
            question=self.question,
            prediction=self.question.labels[best(probabilities)],
            choices=choices,
            graph=self.graph,
            model=reasoner.title,
            text_model=self.system.text_model,
            weight=self.system.weight,
            stages=reasoner.model.stages,
            edits=self.edits,
            notices=self.notices,
            provenance=reasoner.provenance | {"text_model": self.system.text.version},
        )

    def _never_added(self, edge: Edge) -> Array:
        """The probabilities without an addition. A cut would leave its trace in the features."""
        others = [triple for triple in self.edits.add if as_fact(triple) != edge.triple]
        case = Case.open(self.system, self.question, replace(self.edits, add=others))
        probabilities: Array = case.probabilities([()])[0]
        return probabilities

    def _choice(
        self, place: int, probability: float, graph_score: float, effects: dict[object, float]
    ) -> ChoiceResult:
        choice, edges, walks = self.question.choices[place], self.graph.edges, self.trace.walks[place]
        attention = self.trace.attention[place].astype(float).round(DECIMALS + 2).tolist()
        own = sorted(self.edges_of(choice.label), key=lambda index: -attention[index])
        weights = Counter(f"{walk.weight:.5e}" for walk in walks)
        return ChoiceResult(
            choice.label,
            choice.text,
            float(probability),
            float(self.text_scores[place]),
            float(graph_score),
            edges=[_evidence(edges[i], choice.label, attention[i], effects.get(i)) for i in own],
            paths=[
                Path(
                    tuple(edges[index].triple for index in walk.edges),
                    path_sentence(edges[index] for index in walk.edges),
                    walk.weight,
                    effects.get(walk.edges),
                    tied=weights[f"{walk.weight:.5e}"] > 1,
                )
                for walk in walks
            ],
            node_effects={node: effects[node] for node in self.edges_at if effects},
        )
