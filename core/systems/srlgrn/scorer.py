"""SRLGRN as a scorer.

The choices are the reader's answer and its rivals, and each sentence that it reads is an edge. Cutting
one runs the encoder and the graph again without it. The two paragraphs are not chosen again.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from hopscope.core.contract import (
    Graph,
    Mark,
    Offers,
    Question,
    Scorer,
    Scores,
    Sentence,
    Tie,
    Trace,
    Triple,
    Variant,
    Walk,
)
from hopscope.core.contract.graph import QUESTION_TRIPLE
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.files import digest
from hopscope.core.systems.srlgrn.cached_model import Chosen, Reader, Request
from hopscope.core.systems.srlgrn.graph import QUESTION, TITLE, Line, link, with_titles
from hopscope.core.systems.srlgrn.inputs import find_answer
from hopscope.core.systems.srlgrn.problems import Problem
from hopscope.core.systems.srlgrn.spec import NO_GRAPH, SPEC


def sentence_name(title: str, place: int) -> Triple:
    """How edits name a sentence.

    >>> sentence_name("Otters", 0)
    Triple(head='Otters', relation='Sentence', tail='1')
    """
    return Triple(title, "Sentence", str(place + 1))


def kept_request(variant: Variant) -> Request:
    whole: Request = variant.reading
    return whole._replace(sentences=tuple(compress(whole.sentences, variant.keep)))


class SRLGRN(Scorer):
    """A run is slow, but the reader's window bounds their number, and it shows its progress."""

    stages = ("sentences", "roles", "chain")
    offers = Offers(attention=True)

    def __init__(self, reader: Reader) -> None:
        self.reader, self.title = reader, SPEC.title if reader.settings.graph else SPEC.variants[NO_GRAPH]
        self.provenance = reader.provenance
        self.version = digest(reader.provenance, code_version(__name__), reader.shelf.precision)

    def graphs(self, questions: Sequence[Question], parses: Sequence[str | None] = ()) -> list[Graph]:
        return list(map(self._graph, questions))

    def _graph(self, question: Question) -> Graph:
        chosen, graph = self._choose(question), Graph(concepts={label: [] for label in question.labels})
        read = {(line.title, line.place): line for line in chosen.sentences}
        rest = [
            Line(p.title, n, text) for p in question.context for n, text in enumerate(p.sentences) if text
        ]
        titles = {question.context[place].title for place in chosen.selection.chosen}
        for line in [*read.values(), *(line for line in rest if (line.title, line.place) not in read)]:
            sentence = Sentence(line.text, f"{line.title} · {line.place + 1}", marks=_marks(line, question))
            edge = graph.sentence_edge(sentence_name(line.title, line.place), sentence, line.title)
            if (line.title, line.place) not in read:
                edge.status = "capped" if line.title in titles else "pruned"
            (graph.edges if edge.status == "kept" else graph.omitted).append(edge)
        graph.ties = _ties(chosen) if self.reader.settings.graph else []
        return graph

    def read(self, questions: Sequence[Question], graphs: Sequence[Graph]) -> list[Request]:
        return [
            Request(chosen.question, chosen.sentences, tuple(choice.text for choice in question.choices))
            for question, chosen in zip(questions, map(self._choose, questions), strict=True)
        ]

    def score(self, variants: Sequence[Variant]) -> list[Scores]:
        requests = list(map(kept_request, variants))
        return [
            Scores(np.array([outcome.scores[choice] for choice in request.choices]))
            for request, outcome in zip(requests, self.reader.run(requests), strict=True)
        ]

    def trace(self, graph: Graph, variant: Variant) -> Trace:
        """The chain is predicted beside the answer, not for it, so every choice has the same."""
        request, places = kept_request(variant), np.flatnonzero(variant.keep)
        (outcome,) = self.reader.run([request])
        attention = np.zeros((len(request.choices), len(graph.edges)))
        attention[:, places] = outcome.support
        walks = [
            Walk(tuple(places[list(c.sentences)].tolist()), c.score) for c in outcome.chains if c.sentences
        ]
        return Trace(attention, [walks] * len(request.choices))

    def _choose(self, question: Question) -> Chosen:
        return self.reader.choose([Problem(question.id, question.text, question.context)])[0]


def _marks(line: Line, question: Question) -> tuple[Mark, ...]:
    spans = [span for frame in line.frames for span in (frame.predicate, *frame.arguments)]
    roles = [Mark(span.start, span.end, span.role) for span in spans]
    answers = [
        Mark(*match.span(), "answer", choice.label)
        for choice in question.choices
        if choice.text.lower() not in ("yes", "no")
        for match in find_answer(choice.text, line.text)
    ]
    return tuple(dict.fromkeys([*roles, *answers]))


def _ties(chosen: Chosen) -> list[Tie]:
    """The links between the sentences and the question. Titles are not drawn, so neither are their links."""
    lines = with_titles(chosen.question, chosen.sentences)
    names = [
        QUESTION_TRIPLE if line.place == QUESTION else sentence_name(line.title, line.place) for line in lines
    ]
    return [
        Tie(names[first], names[second], f"both have “{shared}” in an argument")
        for (first, second), shared in link(lines).links.items()
        if TITLE not in (lines[first].place, lines[second].place)
    ]
