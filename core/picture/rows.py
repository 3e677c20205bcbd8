"""Positions for evidence that is read as text: a row for each sentence, in groups that lead to a choice.

A model whose choices each have their own evidence gets a group for each; a model with one graph for all
gets one. As in `layout`, rows are picked from the unedited explanation, so a cut moves nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hopscope.core.contract import ChoiceResult, Edge, Explanation, Sentence, Triple
from hopscope.core.contract.graph import QUESTION_TRIPLE
from hopscope.core.explain.case import edge_sentence
from hopscope.core.language.masking import mask
from hopscope.core.picture.layout import CHOICE_HEIGHT, TOP, Box
from hopscope.core.picture.markup import shorten, text_width
from hopscope.core.picture.view import View

LINE, ROW_GAP, GROUP_GAP, FOLD_HEIGHT = 16.0, 5.0, 7.0, 22.0
MAX_ROWS, MAX_SHARED_ROWS, MAX_OPENED_ROWS = 15, 9, 60


class Columns(NamedTuple):
    """Left edges. Ties are drawn to the left of `number`."""

    number: float
    source: float
    text: float
    value: float
    choice: float
    right: float


FULL, COMPACT = Columns(34, 70, 198, 690, 774, 960), Columns(22, 58, 138, 456, 524, 660)


@dataclass
class Row:
    triple: Triple
    sentence: Sentence
    text: str
    """The sentence, masked."""
    lines: list[tuple[int, int]]
    """The characters of each line. They stop short of the end where the sentence is too long."""
    top: float
    number: int | None
    """The sentence's rank in retrieval, or else its step in the chain."""

    @property
    def height(self) -> float:
        return len(self.lines) * LINE + ROW_GAP

    @property
    def y(self) -> float:
        """The centre of the first line."""
        return self.top + (LINE + ROW_GAP) / 2


@dataclass
class Group:
    label: str
    box: Box
    top: float
    rows: list[Row] = field(default_factory=list)
    folded: int = 0
    """How many more sentences the choice reads."""


def wrap(text: str, width: float) -> Iterator[tuple[int, int]]:
    """The characters of each line. Only a word that is wider than a line is split.

    >>> list(wrap("otters live in rivers", 70))
    [(0, 11), (12, 21)]
    """
    start, used, space = 0, 0.0, -1
    for place, character in enumerate(text):
        space = place if character == " " else space
        used += text_width(character)
        if used > width and place > start:
            yield start, space if space > start else place
            start = space + 1 if space > start else place
            used = text_width(text[start : place + 1])
    yield start, len(text)


class Rows:
    def __init__(self, explanation: Explanation, view: View, before: Explanation | None = None) -> None:
        self.columns = COMPACT if view.compact else FULL
        self._explanation, self._view, base = explanation, view, before or explanation
        self.is_shared = all(edge.choices is None for edge in base.graph.edges) and bool(base.graph.edges)
        labels = view.only or tuple(base.question.labels)
        if self.is_shared or view.focus in labels:
            labels = (view.focus or explanation.prediction,)
        self.groups: list[Group] = []
        self.width, self.height = self.columns.right, TOP
        for label in labels:
            self._add_group(base.choice(label), labels)

    def _pick(self, choice: ChoiceResult, budget: int) -> set[Triple]:
        """What counts most for the choice, a retrieved sentence, and what the viewer brought in."""
        view, edits, graph = self._view, self._explanation.edits, self._explanation.graph
        weighed = sorted(choice.edges, key=lambda edge: -edge.attention - abs(edge.effect or 0))
        heaviest = [edge.triple for edge in weighed]
        strongest = sorted(choice.edges, key=lambda edge: -(edge.effect or 0))[:1]
        first = [edge.triple for edge in strongest]
        first += [edge.triple for edge in weighed if edge.source == "text"][:1]
        chain = choice.paths[0].edges if self.is_shared and choice.paths else ()
        pinned = [triple for triple in view.pinned if triple in heaviest]
        picked = list(dict.fromkeys([*chain, *first, *pinned, *heaviest]))[: max(budget, len(chain))]
        added = [edge.triple for edge in graph.edges if edge.source == "user"]
        return {*picked, *added, *edits.remove, *view.lit, *view.pinned * self.is_shared}

    def _add_group(self, choice: ChoiceResult, labels: tuple[str, ...]) -> None:
        label, graph, view, columns = choice.label, self._explanation.graph, self._view, self.columns
        is_whole = label in view.opened or (label == view.focus and not self.is_shared)
        budget = MAX_SHARED_ROWS if self.is_shared else min(MAX_ROWS // len(labels), 6)
        picked = self._pick(choice, MAX_OPENED_ROWS if is_whole else max(budget, 2))
        chain = list(choice.paths[0].edges) if self.is_shared and choice.paths else []
        own = [edge for edge in graph.edges if edge.serves(label)]

        def turn(edge: Edge) -> int:
            in_chain = chain.index(edge.triple) if edge.triple in chain else len(chain)
            return edge.sentence.places.get(label, in_chain) if edge.sentence else in_chain

        shown = sorted((edge for edge in own if edge.triple in picked), key=turn)
        folded = len(own) - len(shown)
        unread = [e for e in graph.omitted if e.serves(label) and (is_whole or e.triple in picked)]
        shown += unread[:MAX_OPENED_ROWS] * (view.stage == "sentences" or self.is_shared)
        shown += [e for e in graph.omitted if e.status == "suggested" and e.serves(label) and e not in shown]
        sentences = {edge.triple: edge.sentence or Sentence(edge_sentence(edge)) for edge in shown}
        if any(QUESTION_TRIPLE in tie[:2] for tie in graph.ties):
            sentences = {
                QUESTION_TRIPLE: Sentence(self._explanation.question.text, "The question")
            } | sentences

        top = y = self.height
        rows, steps = [], self._steps(label)
        for triple, sentence in sentences.items():
            text, most = mask(sentence.text), None if is_whole or triple in chain else 2
            lines = list(wrap(text, columns.value - columns.text - 12))[:most]
            rows.append(Row(triple, sentence, text, lines, y, sentence.ranks.get(label) or steps.get(triple)))
            y += rows[-1].height
        has_fold = bool(folded) and not view.compact
        needed = CHOICE_HEIGHT + FOLD_HEIGHT * has_fold
        height, width = max(y - top, needed), columns.right - columns.choice - 2
        centre = top + min((height - needed) / 2, 140) + CHOICE_HEIGHT / 2
        name = shorten(self._explanation.choice(label).text, width - 40)
        box = Box(None, name, columns.choice, centre, width, CHOICE_HEIGHT, choice=label)
        self.groups.append(Group(label, box, top, rows, folded * has_fold))
        self.height = top + height + GROUP_GAP

    def _steps(self, label: str) -> dict[Triple, int]:
        """From the chain as it is now, after any edits."""
        paths = self._explanation.choice(label).paths
        return {triple: step for path in paths[:1] for step, triple in enumerate(path.edges, 1)}
