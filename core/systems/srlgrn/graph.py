"""The graph of sentences and arguments. Predicates are edges between arguments, not nodes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.roles.frames import Frame, Span
from hopscope.core.systems.srlgrn.names import mentions, names_in, phrase, subject, words_in

QUESTION, TITLE = -2, -1
"""The places of the lines that are no paragraph's sentences."""


@dataclass(frozen=True)
class Line:
    """A sentence node: the question, a title, or the sentence at this place in its paragraph."""

    title: str
    place: int
    text: str
    frames: tuple[Frame, ...] = ()

    @property
    def is_sentence(self) -> bool:
        return self.place >= 0


@dataclass(frozen=True)
class Argument:
    line: int
    span: Span
    predicate: Span | None
    """None for a title, which is its own argument."""


@dataclass
class RoleGraph:
    arguments: list[Argument]
    links: dict[tuple[int, int], str]
    """The pairs of lines that share an argument, with the longest thing that they share."""
    weights: Array
    """Symmetric, over the lines and then the arguments."""


def with_titles(question: Line, sentences: Sequence[Line]) -> list[Line]:
    """The lines in reading order. A title is read only while its paragraph has a sentence."""
    lines = [question]
    for sentence in sentences:
        if lines[-1] is question or sentence.title != lines[-1].title:
            lines.append(Line(sentence.title, TITLE, f"{sentence.title}:"))
        lines.append(sentence)
    return lines


def link(lines: Sequence[Line]) -> RoleGraph:
    arguments = [argument for place, line in enumerate(lines) for argument in _arguments(place, line)]
    subjects = {subject(line.title) for line in lines}
    keys: list[set[str]] = [set() for _ in lines]
    weights = np.zeros((len(lines) + len(arguments),) * 2, np.float32)
    for node, argument in enumerate(arguments, len(lines)):
        weights[argument.line, node] = 1
        keys[argument.line] |= _keys(argument.span.text, subjects)
    links = {
        (first, second): max(sorted(shared), key=len)
        for first, second in combinations(range(len(lines)), 2)
        if (shared := keys[first] & keys[second])
    }
    for pair in links:
        weights[pair] = 1
    for (first, second), weight in _associations(arguments).items():
        weights[len(lines) + first, len(lines) + second] = weight
    return RoleGraph(arguments, links, weights + weights.T)


def _arguments(place: int, line: Line) -> list[Argument]:
    if line.place == TITLE:
        return [Argument(place, Span("TITLE", 0, len(line.title), line.title), None)]
    return [Argument(place, span, frame.predicate) for frame in line.frames for span in frame.arguments]


def _keys(text: str, subjects: set[str]) -> set[str]:
    """Whole arguments seldom match exactly, so the names and titles inside them count too."""
    words = " ".join(words_in(text))
    return {phrase(text), *names_in(text), *(name for name in subjects if mentions(words, name))} - {""}


def _associations(arguments: Sequence[Argument]) -> dict[tuple[int, int], float]:
    """For arguments of one predicate: pointwise mutual information over this graph's frames, scaled to 1."""
    frames = defaultdict(list)
    for place, argument in enumerate(arguments):
        frames[argument.line, argument.predicate].append(place)
    texts = [argument.span.text.lower() for argument in arguments]
    held = [{texts[place] for place in frame} for frame in frames.values()]
    alone, count = Counter(text for frame in held for text in frame), len(held) + 1

    def weight(first: str, second: str) -> float:
        together = sum(first in frame and second in frame for frame in held)
        return max(0.0, float(np.log(count * together / alone[first] / alone[second]) / np.log(count)))

    return {
        (a, b): weight(texts[a], texts[b]) for frame in frames.values() for a, b in combinations(frame, 2)
    }
