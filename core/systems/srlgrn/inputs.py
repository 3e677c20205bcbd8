"""The question and the chosen sentences as one run of tokens, which knows each token's characters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Paragraph
from hopscope.core.roles.frames import Span
from hopscope.core.runtime.lazy import lazy
from hopscope.core.systems.srlgrn.graph import QUESTION, TITLE, Line, RoleGraph, link, with_titles

MAX_TOKENS, MAX_SENTENCES = 500, 30
_LINE_TOKENS = {QUESTION: 120, TITLE: 30}
_SENTENCE_TOKENS = 150


def _encode(tokenizer: Any, line: Line) -> list[tuple[int, int, int]]:
    """Each token's id and characters. Lines are cut into tokens alone, so removing one changes no other."""
    lead = "" if line.place == QUESTION else " "
    found = tokenizer.encode(lead + line.text, add_special_tokens=False)
    tokens = [
        (token, max(start - len(lead), 0), max(end - len(lead), 0))
        for token, (start, end) in zip(found.ids, found.offsets, strict=True)
    ]
    return tokens[: _LINE_TOKENS.get(line.place, _SENTENCE_TOKENS)]


def fitting_sentences(tokenizer: Any, question: str, paragraphs: Sequence[Paragraph]) -> list[Line]:
    """The sentences that the encoder has room for. Paragraphs take turns, from their first sentences on."""
    lines = [Line(p.title, place, text) for p in paragraphs for place, text in enumerate(p.sentences) if text]
    others = [line for line in with_titles(Line("", QUESTION, question), lines) if not line.is_sentence]
    room, kept = MAX_TOKENS - sum(len(_encode(tokenizer, line)) for line in others), set()
    for line in sorted(lines, key=lambda line: line.place)[:MAX_SENTENCES]:
        if (size := len(_encode(tokenizer, line))) <= room:
            room -= size
            kept.add(line)
    return [line for line in lines if line in kept]


@dataclass
class Passage:
    lines: list[Line]
    ids: Array
    owners: Array
    """Each token's line; -1 for the encoder's own tokens."""
    starts: Array
    ends: Array

    @classmethod
    def of(cls, tokenizer: Any, question: Line, sentences: Sequence[Line]) -> "Passage":
        """`tokenizer` is RoBERTa's, as a `tokenizers.Tokenizer`."""
        lines = with_titles(question, sentences)
        opening, closing = ((-1, tokenizer.token_to_id(token), 0, 0) for token in ("<s>", "</s>"))
        asked, *rest = ([(n, *token) for token in _encode(tokenizer, line)] for n, line in enumerate(lines))
        rows = [opening, *asked, closing, closing, *(row for line in rest for row in line), closing]
        owners, ids, starts, ends = np.array(rows).T
        return cls(lines, ids, owners, starts, ends)

    @lazy
    def graph(self) -> RoleGraph:
        return link(self.lines)

    @lazy
    def sentences(self) -> list[int]:
        """The lines that can be supporting facts."""
        return [place for place, line in enumerate(self.lines) if line.is_sentence]

    @lazy
    def edges(self) -> Array:
        """[tokens, 2]: whether an answer may start, and end, at each token. It holds whole words."""
        allowed = np.zeros((len(self.ids), 2), bool)
        for token in np.flatnonzero(np.isin(self.owners, self.sentences) & (self.starts < self.ends)):
            text = f" {self.lines[self.owners[token]].text} "
            allowed[token] = [
                not text[at : at + 2].isalnum() for at in (self.starts[token], self.ends[token])
            ]
        return allowed

    def covering(self, line: int, span: Span | None) -> Array:
        """Whether each token lies in these characters of a line."""
        if span is None:
            return np.zeros(len(self.ids), bool)
        inside: Array = (self.owners == line) & (self.starts < span.end) & (self.ends > span.start)
        return inside

    def occurrences(self, text: str) -> list[tuple[int, int]]:
        """The first and last token of each place where a sentence spells this answer."""
        found = []
        for line in self.sentences:
            for match in find_answer(text, self.lines[line].text):
                tokens = np.flatnonzero(self.covering(line, Span("", *match.span(), "")))
                is_whole = len(tokens) and self.ends[tokens[-1]] >= match.end()
                if is_whole and self.edges[tokens[0], 0] and self.edges[tokens[-1], 1]:
                    found.append((int(tokens[0]), int(tokens[-1])))
        return found

    def text(self, first: int, last: int) -> str:
        return self.lines[int(self.owners[first])].text[self.starts[first] : self.ends[last]]


def find_answer(answer: str, sentence: str) -> list[re.Match[str]]:
    """Where a sentence spells an answer, in whole words and any case.

    >>> [match.span() for match in find_answer("art", "Art is a part of art.")]
    [(0, 3), (17, 20)]
    """
    before = r"(?<![^\W_])" if answer[:1].isalnum() else ""
    after = r"(?![^\W_])" if answer[-1:].isalnum() else ""
    return list(re.finditer(before + re.escape(answer) + after, sentence, re.IGNORECASE))
