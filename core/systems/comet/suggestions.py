"""Rank edges that might be missing between a question's concepts and its choices.

It reads the words of the question and the choices, and which concepts the graph has, with their degrees.
It does not read the question's labelled concept, its answer, or the graph's `focus`.
"""

import json
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Generation, Graph, Question, Triple, plain
from hopscope.core.knowledge.grounding import ground_choice, named_concepts
from hopscope.core.knowledge.store import Store
from hopscope.core.language.words import Word, split_words
from hopscope.core.systems.comet.facts import Fact
from hopscope.core.systems.comet.holdout import gist, pair
from hopscope.core.systems.comet.novelty import Seen

if TYPE_CHECKING:
    from hopscope.core.models.tools import Tools
    from hopscope.core.systems.comet.cached_model import Comet

SUBJECTS = 3
RELATIONS = (
    "AtLocation",
    "Causes",
    "CapableOf",
    "HasSubevent",
    "HasPrerequisite",
    "CausesDesire",
    "Desires",
    "UsedFor",
    "IsA",
    "HasProperty",
)
ANYTHING = "something"
# All from the tuning questions; `benchmarks/completion.py DATA tuning` fits the weights again.
COMMONNESS_WEIGHT, LEAST_LIFT, LEAST_SHARE = 0.7, -6.0, 0.6
CUE_WEIGHTS, NO_SUBJECT = (5.1, 0.54, 1.0, 1.6), 6.7


class Subject(NamedTuple):
    """A concept of the question, from which edges may lead."""

    name: str
    targets: dict[str, str]
    """By label, each choice's concept."""
    scores: Array
    lifts: Array
    """[relations, targets]: log probabilities; and the same less what a target gets after any subject."""
    cues: Array
    """That the question is about it: closeness in meaning, COMET's support, its degree, being a phrase."""


class Suggestion(NamedTuple):
    label: str
    triple: Triple
    score: float
    is_main: bool
    """It leads from what the question is probably about, by the relation that suits most choices."""
    generation: Generation


def as_trained(concept: str, seen: Seen) -> str:
    """Li et al.'s tuples are in lemmas, by a lemmatiser that shortens every gerund.

    >>> as_trained("building_houses", Seen.of([Fact("mason", "CapableOf", "build")]))
    'build house'
    """

    def spelling(word: Word) -> str:
        stem = word.text.removesuffix("ing")
        verbs = [stem + "e", stem, re.sub(r"(.)\1$", r"\1", stem)] if stem != word.text else []
        forms = [word.lemma, *verbs, word.text]
        return "person" if word.text == "people" else next(filter(seen.has_object, forms), word.lemma)

    return " ".join(map(spelling, split_words(concept))) or plain(concept)


def _support(lifts: Array) -> Array:
    """For each relation, the mean lift of its three best choices."""
    support: Array = np.sort(lifts)[:, -3:].mean(1)
    return support


class Suggester:
    def __init__(self, comet: "Comet", tools: "Tools") -> None:
        self.comet, self.tools = comet, tools

    def rank(
        self, question: Question, store: Store | None = None, least_share: float = LEAST_SHARE
    ) -> list[Suggestion]:
        """An edge from each subject to each choice: the main ones, then the rest, each group best first."""
        subjects = self.subjects(question, store or self.tools.store())
        logits = np.array([*(subject.cues @ CUE_WEIGHTS for subject in subjects), NO_SUBJECT])
        shares, found = logits - np.logaddexp.reduce(logits), []
        for subject, share in zip(subjects, shares.tolist(), strict=False):
            shared = int(_support(subject.lifts).argmax())
            is_sure = share == shares[:-1].max() and math.exp(share) > least_share
            for column, (label, target) in enumerate(subject.targets.items()):
                is_main = bool(is_sure and subject.lifts[shared, column] > LEAST_LIFT)
                row = shared if is_main else int(subject.lifts[:, column].argmax())
                fact = Fact(self._spell(subject.name), RELATIONS[row], self._spell(target))
                made = Generation(math.exp(subject.scores[row, column]), self.comet.seen.novelty(fact))
                score = share + float(subject.lifts[row, column])
                found.append(
                    Suggestion(label, Triple(subject.name, fact.relation, target), score, is_main, made)
                )
        return sorted(found, key=lambda one: (not one.is_main, -one.score))

    def subjects(self, question: Question, store: Store) -> list[Subject]:
        closest, targets = self._closest(question, store), self._targets(question, store)
        if not closest or not targets:
            return []
        *tables, common = self.tables([*closest, ANYTHING], list(targets.values()))
        degrees, found = store.degrees(store.ids(list(closest))), []
        for (name, relevance), table, degree in zip(closest.items(), tables, degrees, strict=True):
            others = {label: target for label, target in targets.items() if gist(target) != gist(name)}
            if others:
                columns = [label in others for label in targets]
                lifts = (table - COMMONNESS_WEIGHT * common)[:, columns]
                cues = [relevance, _support(lifts).max(), min(math.log(degree), 4), "_" in name]
                found.append(Subject(name, others, table[:, columns], lifts, np.array(cues, float)))
        return found

    def tables(self, subjects: Sequence[str], targets: Sequence[str]) -> list[Array]:
        """For each subject, [relations, targets]: the log probability of the whole phrase."""
        objects = list(map(self._spell, targets))

        def compute(batch: Sequence[str]) -> list[bytes]:
            facts = [Fact(self._spell(s), r, t) for s in batch for r in RELATIONS for t in objects]
            totals = np.array(list(map(sum, self.comet.token_scores(facts))), np.float32)
            return [row.tobytes() for row in totals.reshape(len(batch), -1)]

        rows = self.comet.shelf.get(
            subjects, lambda s: self._key(s, targets), compute, "Ranking edges", len(subjects)
        )
        return [np.frombuffer(row, np.float32).reshape(len(RELATIONS), -1) for row in rows]

    def _closest(self, question: Question, store: Store) -> dict[str, float]:
        """The concepts closest in meaning to the question and its choices, one spelling of each."""
        concepts = list(dict.fromkeys(m.concept for m in named_concepts(question.text, store)))
        vectors = self.tools.encoder.embed([*question.model_input, *map(plain, concepts)])
        asked, named = np.split(vectors, [len(question.model_input)])
        relevance = named @ (asked[0] + asked[1:].mean(0))
        best: dict[object, int] = {}
        for place in np.argsort(-relevance, kind="stable").tolist():
            best.setdefault(gist(concepts[place]), place)
        return {concepts[place]: float(relevance[place]) for place in list(best.values())[:SUBJECTS]}

    def _targets(self, question: Question, store: Store) -> dict[str, str]:
        """A choice that names no concept has no node for an edge to reach."""
        named = {choice.label: ground_choice(choice.text, store) for choice in question.choices}
        return {label: concepts[0] for label, concepts in named.items() if concepts}

    def _spell(self, concept: str) -> str:
        return as_trained(concept, self.comet.seen)

    def _key(self, subject: str, targets: Sequence[str]) -> str:
        return json.dumps(["edges", self._spell(subject), RELATIONS, list(map(self._spell, targets))])


def missing_from(graph: Graph, ranked: Sequence[Suggestion]) -> list[Suggestion]:
    """Each choice's best suggestion among the pairs that the graph does not link yet."""
    linked = {pair(e.triple.head, e.triple.tail) for e in graph.edges if e.is_fact and e.status == "kept"}
    best: dict[str, Suggestion] = {}
    for one in ranked:
        if pair(one.triple.head, one.triple.tail) not in linked:
            best.setdefault(one.triple.tail, one)
    return list(best.values())
