"""Positions for evidence that is read as text: a row for each sentence, in groups that lead to a choice.

As in `layout`, rows are picked from the unedited explanation, so a cut moves nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hopscope.core.contract import ChoiceResult, Edge, Evidence, Explanation, Sentence, Triple
from hopscope.core.explain.case import edge_sentence
from hopscope.core.language.masking import mask
from hopscope.core.picture.layout import CHOICE_HEIGHT, TOP, Box, Plan
from hopscope.core.picture.markup import shorten, text_width
from hopscope.core.picture.selection import by_weight, leading_labels
from hopscope.core.picture.view import View

LINE, ROW_GAP, GROUP_GAP, FOLD_HEIGHT = 16.0, 5.0, 7.0, 22.0
MAX_ROWS, MAX_OPENED_ROWS = 15, 60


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
    folded: list[Evidence] = field(default_factory=list)
    """The other sentences that the choice reads."""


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


class Rows(Plan):
    def __init__(self, explanation: Explanation, view: View, before: Explanation | None = None) -> None:
        self.columns = COMPACT if view.compact else FULL
        self._explanation, self._view, self._base = explanation, view, before or explanation
        self.groups: list[Group] = []
        self.width, self.height = self.columns.right, TOP
        for label in self._labels():
            self._add_group(label)
        self.boxes, self.lanes = [group.box for group in self.groups], []

    def _labels(self) -> tuple[str, ...]:
        labels = self._view.only or tuple(self._base.question.labels)
        return (self._view.focus,) if self._view.focus and self._view.focus in labels else labels

    def _is_whole(self, label: str) -> bool:
        return label in self._view.opened or label == self._view.focus

    def _pick(self, choice: ChoiceResult) -> list[Triple]:
        """The heaviest. The answer and the gold also show a retrieved sentence, however light."""
        ranked, count = by_weight(choice.edges, self._view.measure), len(self._labels())
        picked = ranked[: max(2, min(MAX_ROWS // count, 6))]
        if choice.label in leading_labels(self._base, self._view):
            picked += [edge for edge in ranked if edge.source == "text"][:1]
        return [edge.triple for edge in picked]

    def _sentences(self, label: str, picked: set[Triple]) -> dict[Triple, Sentence]:
        """In the order of the rows."""
        graph, is_whole = self._explanation.graph, self._is_whole(label)
        shown = [edge for edge in graph.edges if edge.serves(label) and edge.triple in picked]
        shown.sort(key=lambda edge: self._turn(edge, label))
        unread = [edge for edge in graph.omitted if edge.serves(label)]
        if self._shows_unread():
            shown += [edge for edge in unread if is_whole or edge.triple in picked][:MAX_OPENED_ROWS]
        shown += [edge for edge in unread if edge.status == "suggested"]
        return {edge.triple: edge.sentence or Sentence(edge_sentence(edge)) for edge in shown}

    def _shows_unread(self) -> bool:
        return self._view.stage == "sentences"

    def _turn(self, edge: Edge, label: str) -> int:
        return edge.sentence.places.get(label, 0) if edge.sentence else 0

    def _number(self, triple: Triple, sentence: Sentence, label: str) -> int | None:
        return sentence.ranks.get(label)

    def _is_in_full(self, triple: Triple, label: str) -> bool:
        return self._is_whole(label)

    def _add_group(self, label: str) -> None:
        explanation, view, columns = self._explanation, self._view, self.columns
        choice, unedited = explanation.choice(label), self._base.choice(label)
        picked = {*self._pick(unedited), *explanation.edits.remove, *view.lit, *view.pinned}
        picked |= {edge.triple for edge in explanation.graph.edges if edge.source == "user"}
        picked |= {edge.triple for edge in by_weight(choice.edges, view.measure)[:1]}
        if self._is_whole(label):
            picked |= {edge.triple for edge in by_weight(unedited.edges, view.measure)[:MAX_OPENED_ROWS]}
        sentences = self._sentences(label, picked)

        top = y = self.height
        rows = []
        for triple, sentence in sentences.items():
            text, most = mask(sentence.text), None if self._is_in_full(triple, label) else 2
            lines = list(wrap(text, columns.value - columns.text - 12))[:most]
            rows.append(Row(triple, sentence, text, lines, y, self._number(triple, sentence, label)))
            y += rows[-1].height
        folded = [] if view.compact else [edge for edge in choice.edges if edge.triple not in sentences]
        needed = CHOICE_HEIGHT + (FOLD_HEIGHT if folded else 0)
        height, width = max(y - top, needed), columns.right - columns.choice - 2
        centre = top + min((height - needed) / 2, 140) + CHOICE_HEIGHT / 2
        box = Box(
            None, shorten(choice.text, width - 40), columns.choice, centre, width, CHOICE_HEIGHT, choice=label
        )
        self.groups.append(Group(label, box, top, rows, folded))
        self.height = top + height + GROUP_GAP
