"""One question before one model: the graph that it reads, ready to be cut and scored again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hopscope.core.amr.roles import role_sentence
from hopscope.core.arrays import Array
from hopscope.core.contract import (
    ChoiceResult,
    Edge,
    Edits,
    Evidence,
    Explanation,
    Graph,
    HeatMap,
    Path,
    Question,
    Scorer,
    Scores,
    Trace,
    Variant,
    Walk,
)
from hopscope.core.contract.errors import InputError
from hopscope.core.explain.edits import apply_edits
from hopscope.core.knowledge.relations import as_fact, fact_sentence
from hopscope.core.models.reasoner import whole_variants
from hopscope.core.models.scores import best, log_softmax, softmax
from hopscope.core.runtime.lazy import lazy

Cut = Iterable[int]
"""Places in `graph.edges`."""
DECIMALS = 6
WORK_SECONDS = 1.75
"""What a question's effects may cost, by the model's own estimate. So may a search for cuts."""
_STOPS = (".", "!", "?", '."', ".”")


def edge_sentence(edge: Edge) -> str:
    if edge.sentence:
        return edge.sentence.text
    return fact_sentence(edge.triple) if edge.is_fact else role_sentence(edge.triple)


def path_sentence(edges: Iterable[Edge]) -> str:
    clauses = [edge_sentence(edge) for edge in edges if edge.source != "grounding"]
    text = " ".join(clause if clause.endswith(_STOPS) else f"{clause};" for clause in clauses)
    return text[:1].upper() + re.sub(";$", ".", text[1:])


def _evidence(edge: Edge, label: str, attention: float | None, effect: float | None) -> Evidence:
    found = Evidence(*edge.triple, edge.source, attention, effect)
    if sentence := edge.sentence:
        found.text, found.origin = sentence.text, sentence.origin
        found.rank, found.place = sentence.ranks.get(label), sentence.places.get(label)
    return found


@dataclass(eq=False)
class Case:
    scorer: Scorer
    question: Question
    graph: Graph
    variant: Variant
    edits: Edits
    notices: list[str]

    @classmethod
    def open(cls, scorer: Scorer, question: Question, edits: Edits) -> Self:
        return cls.open_many(scorer, [question], [edits])[0]

    @classmethod
    def open_many(cls, scorer: Scorer, questions: Sequence[Question], edits: Sequence[Edits]) -> list[Self]:
        if not scorer.offers.added_edges and any(change.add for change in edits):
            raise InputError(f"{scorer.title} does not read added triples; change its text instead")
        questions = [change.reword(question) for question, change in zip(questions, edits, strict=True)]
        graphs = scorer.graphs(questions, [change.amr for change in edits])
        notices = [apply_edits(*row, scorer) for row in zip(graphs, questions, edits, strict=True)]
        for question, change, noticed in zip(questions, edits, notices, strict=True):
            if question.answer and (change.question or change.choices):
                noticed.append(f"Gold still marks {question.answer}, the answer to the original wording.")
        parts = questions, graphs, whole_variants(scorer, questions, graphs), edits, notices
        return [cls(scorer, *row) for row in zip(*parts, strict=True)]

    def scores(self, cuts: Sequence[Cut]) -> list[Scores]:
        """From running the model again without each set of edges."""
        keys = [frozenset(cut) for cut in cuts]
        rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
        masks = np.tile(self.variant.keep, (len(rows), 1))
        for key, mask in zip(rows, masks, strict=True):
            mask[list(key)] = False
        scores = self.scorer.score([Variant(self.variant.reading, mask) for mask in masks])
        return [scores[rows[key]] for key in keys]

    def totals(self, cuts: Sequence[Cut]) -> Array:
        """[cuts, choices]"""
        return np.stack([scores.total for scores in self.scores(cuts)])

    def probabilities(self, cuts: Sequence[Cut]) -> Array:
        return softmax(self.totals(cuts))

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
    def trace(self) -> Trace | None:
        return self.scorer.trace(self.graph, self.variant)

    @lazy
    def heat_maps(self) -> list[HeatMap]:
        return self.scorer.heat_maps(self.graph, self.variant)

    @lazy
    def affordable_runs(self) -> int:
        return max(1, int(WORK_SECONDS / max(self.scorer.cost(self.variant), 1e-9)))

    @lazy
    def ranked_edges(self) -> list[int]:
        """Those most worth a run come first: the user's own, then by attention."""
        weights = self.trace.attention.max(0) if self.trace else np.zeros(len(self.graph.edges))
        return sorted(self.kept, key=lambda i: (self.graph.edges[i].source != "user", -weights[i]))

    @lazy
    def cuts(self) -> dict[object, Cut]:
        """What has an effect: each edge, node and listed path, by its place, id or edges."""
        walks = [walk.edges for group in self.trace.walks for walk in group] if self.trace else []
        return {index: (index,) for index in self.kept} | self.edges_at | {walk: walk for walk in walks}

    @lazy
    def explanation(self) -> Explanation:
        """The answer with its exact effects; for a graph too large for all, those most worth a run."""
        cuts, notices = self._affordable_cuts(), self.notices
        scores = self.scores([(), *cuts.values()])
        probabilities = softmax(np.stack([row.total for row in scores]))
        for row, name in enumerate(cuts, 1):
            if self._is_added(name):
                probabilities[row] = self._never_added(*cuts[name])
        effects = (probabilities[0] - probabilities[1:]).round(DECIMALS) + 0.0
        if len(cuts) < len(self.cuts):
            measured = sum(isinstance(name, int) for name in cuts)
            notices = [
                *notices,
                f"This graph is so large that only {measured:,} of its {len(self.kept):,} edges have their "
                "effect measured. Cut any other to see its own.",
            ]
        by_choice = [dict(zip(cuts, column, strict=True)) for column in effects.T.tolist()]
        return replace(self._explain(scores[0], by_choice), notices=notices)

    @lazy
    def outline(self) -> Explanation:
        """The explanation without its effects, which takes one run of the model."""
        return self._explain(self.scores([()])[0], [{}] * len(self.question.choices))

    @property
    def is_measured(self) -> bool:
        return "explanation" in vars(self)

    def _is_added(self, name: object) -> bool:
        return isinstance(name, int) and self.graph.edges[name].source == "user"

    def _affordable_cuts(self) -> dict[object, Cut]:
        run = self.scorer.cost(self.variant)
        rebuild = self.scorer.edge_seconds * len(self.kept)
        names = list(dict.fromkeys([*self.ranked_edges, *self.cuts]))
        costs = np.cumsum([run + (run + rebuild if self._is_added(name) else 0) for name in names])
        chosen = set(names[: np.searchsorted(costs, WORK_SECONDS) + 1])
        return {name: cut for name, cut in self.cuts.items() if name in chosen}

    def _explain(self, scores: Scores, effects: list[dict[object, float]]) -> Explanation:
        scorer, probabilities = self.scorer, softmax(scores.total)
        # With no separate terms, the whole score is the graph model's.
        graph_scores = log_softmax(scores.total) if scores.graph is None else scores.graph
        text_scores = [None] * len(effects) if scores.text is None else scores.text.tolist()
        rows = zip(probabilities.tolist(), text_scores, graph_scores.tolist(), strict=True)
        return Explanation(
            question=self.question,
            prediction=self.question.labels[best(probabilities)],
            choices=[self._choice(place, row, effects[place]) for place, row in enumerate(rows)],
            graph=self.graph,
            model=scorer.title,
            text_model=scorer.text_model,
            weight=scorer.weight,
            stages=scorer.stages,
            edits=self.edits,
            notices=self.notices,
            provenance=scorer.provenance,
        )

    def _never_added(self, index: int) -> Array:
        """The probabilities without an addition. A cut would leave its trace in the features."""
        others = [triple for triple in self.edits.add if as_fact(triple) != self.graph.edges[index].triple]
        case = Case.open(self.scorer, self.question, replace(self.edits, add=others))
        probabilities: Array = case.probabilities([()])[0]
        return probabilities

    def _choice(
        self, place: int, numbers: tuple[float, float | None, float], effects: dict[object, float]
    ) -> ChoiceResult:
        choice, edges = self.question.choices[place], self.graph.edges
        own = self.edges_of(choice.label)
        attention: dict[int, float] = {}
        walks: list[Walk] = []
        if self.trace:
            attention = dict(
                enumerate(self.trace.attention[place].astype(float).round(DECIMALS + 2).tolist())
            )
            walks = self.trace.walks[place]
        own.sort(key=lambda index: -attention.get(index, abs(effects.get(index, 0.0))))
        weights = Counter(f"{walk.weight:.5e}" for walk in walks)
        return ChoiceResult(
            choice.label,
            choice.text,
            *numbers,
            edges=[_evidence(edges[i], choice.label, attention.get(i), effects.get(i)) for i in own],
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
            node_effects={node: effects[node] for node in self.edges_at if node in effects},
        )
