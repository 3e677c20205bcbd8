"""Does a model use a fact as a person would? Each probe asks generated questions, in held-out wordings."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import NO_EDITS, Choice, Edits, InputError, Question, Scorer, Triple, plain
from hopscope.core.contract.checked_json import load
from hopscope.core.explain.case import Case
from hopscope.core.knowledge.generator import GENERAL_FORMS, Generated, Generator, Kind
from hopscope.core.knowledge.store import Store
from hopscope.core.measures.statistics import Estimate, rate_estimate
from hopscope.core.models.scores import best, softmax
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.files import digest

DEFAULT_COUNT, MAX_COUNT = 300, 10_000
_POINT, _ROUNDING = 0.01, 1e-3
Asking = tuple[Question, Edits]


@dataclass(frozen=True)
class Failure:
    question: Question
    edits: Edits
    """With these, the question shows the fault."""
    note: str


@dataclass(frozen=True)
class Probe:
    name: str
    title: str
    n: int
    failures: list[Failure]
    chance: float
    """The rate of a model that scores at random."""
    lower_is_better: bool

    @property
    def rate(self) -> Estimate:
        failed = len(self.failures)
        return rate_estimate(failed if self.lower_is_better else self.n - failed, self.n)


class Test(NamedTuple):
    title: str
    kind: Kind
    askings: Callable[[Generated], list[Asking]]
    """The last is the one that a failure shows."""
    fault: Callable[[Question, Sequence[Array]], str | None]
    """From the question and the logits of each asking."""
    chance: float = 0.25
    lower_is_better: bool = False


def _rival(question: Question) -> str:
    return next(label for label in reversed(question.labels) if label != question.answer)


def _as_made(made: Generated) -> list[Asking]:
    return [(made.question, made.edits)]


def _adding(*facts: Callable[[Generated], Triple]) -> Callable[[Generated], list[Asking]]:
    """Ask with no added fact, and then with each of these alone."""
    return lambda made: [(made.question, e) for e in (NO_EDITS, *(Edits(add=[f(made)]) for f in facts))]


def _for_answer(made: Generated) -> Triple:
    return made.fact(str(made.question.answer))


def _in_both_orders(made: Generated) -> list[Asking]:
    question = made.question
    turned = tuple(map(Choice, question.labels, question.model_input[:0:-1]))
    answer = question.labels[-1 - question.labels.index(str(question.answer))]
    return [(question, NO_EDITS), (replace(question, choices=turned, answer=answer), NO_EDITS)]


def _wrong(question: Question, rows: Sequence[Array]) -> str | None:
    said, right = question.choices[best(rows[0])], question.choice(str(question.answer))
    return None if said == right else f"Says “{said.text}”, not “{right.text}”."


def _changed(question: Question, rows: Sequence[Array]) -> str | None:
    before, after = (question.choices[best(row)] for row in rows)
    return None if before == after else f"Goes from “{before.text}” to “{after.text}”."


def _changed_by_order(question: Question, rows: Sequence[Array]) -> str | None:
    """A tie goes to the choice that is listed first, so a tie fails."""
    before, after = question.choices[best(rows[0])], question.choices[::-1][best(rows[1])]
    return None if before == after else f"Says “{after.text}”, but “{before.text}” in the reverse order."


def _moves(question: Question, label: str, rows: Sequence[Array]) -> Array:
    """How far each later asking has moved the choice's log-odds."""
    place, table = question.labels.index(label), np.array(rows)
    odds = table[:, place] - np.logaddexp.reduce(np.delete(table, place, 1), 1)
    moves: Array = odds[1:] - odds[0]
    return moves


def _answer_lowered(question: Question, rows: Sequence[Array]) -> str | None:
    place = question.labels.index(str(question.answer))
    before, after = (softmax(row)[place] for row in rows)
    fall = f"“{question.choices[place].text}” falls from {before:.0%} to {after:.0%}."
    return fall if before - after > _POINT else None


def _rival_lowered(question: Question, rows: Sequence[Array]) -> str | None:
    (move,) = _moves(question, _rival(question), rows)
    fall = f"The log-odds of “{question.choice(_rival(question)).text}” fall by {-move:.3f}."
    return fall if move < -_ROUNDING else None


def _blind_to_content(question: Question, rows: Sequence[Array]) -> str | None:
    relevant, unrelated = _moves(question, str(question.answer), rows)
    thing = plain(str(question.concept))
    if abs(unrelated) < (relevant - _ROUNDING) / 3:
        return None
    return f"This moves the log-odds by {unrelated:+.2f}; the same fact about “{thing}”, by {relevant:+.2f}."


TESTS = {
    "planted": Test("One planted fact decides", "planted", _as_made, _wrong),
    "relation": Test("The asked relation wins over others", "relation", _as_made, _wrong),
    "two-hop": Test("Two hops win over a decoy chain", "two-hop", _as_made, _wrong),
    "which-thing": Test("The thing asked about wins over another", "which-thing", _as_made, _wrong),
    "everyday": Test("An everyday question is answered", "everyday", _as_made, _wrong),
    "order": Test("The choices’ order changes no answer", "everyday", _in_both_orders, _changed_by_order),
    "irrelevant": Test(
        "An irrelevant fact changes no answer",
        "everyday",
        _adding(lambda made: made.fact(_rival(made.question), made.stranger)),
        _changed,
    ),
    "content": Test(
        "A fact helps, and an unrelated one does under a third as much",
        "planted",
        _adding(_for_answer, lambda made: made.fact(str(made.question.answer), made.stranger)),
        _blind_to_content,
        chance=0.09,
    ),
    "harm": Test(
        "A true, relevant fact lowers the right answer",
        "inherited",
        _adding(_for_answer),
        _answer_lowered,
        chance=0.48,
        lower_is_better=True,
    ),
    "rival": Test(
        "A fact for a rival lowers that rival",
        "everyday",
        _adding(lambda made: made.fact(_rival(made.question))),
        _rival_lowered,
        chance=0.5,
        lower_is_better=True,
    ),
}
_ADDING_NOTHING = ("everyday", "order")


class Probing:
    """One model's probes. Each run of the model is cached, and so is each finished probe."""

    def __init__(self, scorer: Scorer, store: Store, count: int = DEFAULT_COUNT, seed: int = 0) -> None:
        if not 1 <= count <= MAX_COUNT:
            raise InputError(f"a probe asks 1 to {MAX_COUNT:,} questions, not {count:,}")
        self.scorer, self.count = scorer, count
        self.names = [name for name in TESTS if scorer.offers.added_edges or name in _ADDING_NOTHING]
        generator = cache(lambda: Generator(store, seed, held_out=True))
        self._questions = cache(lambda kind: generator().generate(kind, count))
        version = digest(scorer.version, store.version, asdict(store.schema), GENERAL_FORMS, count, seed)
        self._finished = Shelf("probes", version, __name__)
        self._runs = Shelf("probe-runs", scorer.version, Case.__module__)

    def count_finished(self) -> int:
        return len(self._finished.find(self.names))

    def results(self, names: Iterable[str] = ()) -> list[Probe]:
        """Of all probes, or of those named. One that the graph has no question for is left out."""
        wanted = list(dict.fromkeys(names)) or self.names
        if unknown := [name for name in wanted if name not in self.names]:
            raise InputError(
                f"{self.scorer.title} has no probe {unknown[0]!r}; choose from {', '.join(self.names)}"
            )
        rows = self._finished.get(wanted, str, lambda batch: list(map(self._measure, batch)), "Probing", 1)
        return [probe for row in rows if (probe := load(Probe, row, "a cached probe")).n]

    def _measure(self, name: str) -> bytes:
        test = TESTS[name]
        made = self._questions(test.kind)
        groups = list(map(test.askings, made))
        askings = [asking for group in groups for asking in group]
        title = f"Probing {self.scorer.title}: {name}"
        rows = map(np.frombuffer, self._runs.get(askings, _key, self._logits, title, 128))
        failures = [
            Failure(*group[-1], note)
            for one, group in zip(made, groups, strict=True)
            if (note := test.fault(one.question, [next(rows) for _ in group]))
        ]
        probe = Probe(name, test.title, len(made), failures, test.chance, test.lower_is_better)
        return json.dumps(asdict(probe)).encode()

    def _logits(self, askings: Sequence[Asking]) -> list[bytes]:
        cases = Case.open_many(self.scorer, *zip(*askings, strict=True))
        return [row.total.astype(float).tobytes() for row in self.scorer.score([c.variant for c in cases])]


def _key(asking: Asking) -> str:
    return asking[0].key() + asking[1].to_json()
