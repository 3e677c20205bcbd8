"""PRover as a scorer. The choices are true and false, and each sentence is an edge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from math import prod
from pathlib import Path

import numpy as np
import torch

from hopscope.core.contract import (
    Choice,
    Graph,
    Offers,
    Paragraph,
    Question,
    Scorer,
    Scores,
    Sentence,
    Trace,
    Triple,
    Variant,
    Walk,
)
from hopscope.core.runtime.batches import sliced
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.devices import enough_memory
from hopscope.core.runtime.files import digest, file_digest
from hopscope.core.systems.prover.checker import in_order
from hopscope.core.systems.prover.logic import NAF
from hopscope.core.systems.prover.network import Prediction, load_network
from hopscope.core.systems.prover.problems import Problem, Query

TRUE, FALSE = "T", "F"
_BATCH_SIZE = 32


def sentence_name(place: int) -> Triple:
    """How edits name a sentence.

    >>> sentence_name(0)
    Triple(head='theory', relation='Sentence', tail='1')
    """
    return Triple("theory", "Sentence", str(place + 1))


def as_question(problem: Problem, query: Query) -> Question:
    answer = None if query.answer is None else TRUE if query.answer else FALSE
    context = (Paragraph("theory", problem.sentences),)
    return Question(
        problem.id, query.statement, (Choice(TRUE, "true"), Choice(FALSE, "false")), answer, None, context
    )


def kept_problem(variant: Variant) -> Problem:
    whole: Problem = variant.reading
    return replace(whole, sentences=tuple(compress(whole.sentences, variant.keep)))


class PRover(Scorer):
    title = "PRover"
    stages = ("proof",)
    offers = Offers(attention=True)

    def __init__(self, checkpoint: Path, device: torch.device) -> None:
        self.network, self.device = load_network(checkpoint).to(device), device
        self.provenance = {"checkpoint": file_digest(checkpoint)}
        self.version = digest(self.provenance, code_version(__name__), device.type)
        self.predict = lru_cache(maxsize=16)(self._predict)

    def _predict(self, problem: Problem) -> Prediction:
        with enough_memory(self.device):
            return self.network.predict([problem])[0]

    def graphs(self, questions: Sequence[Question], parses: Sequence[str | None] = ()) -> list[Graph]:
        return list(map(_theory_graph, questions))

    def read(self, questions: Sequence[Question], graphs: Sequence[Graph]) -> list[Problem]:
        return [Problem(one.id, one.context[0].sentences, (Query(one.text),)) for one in questions]

    def score(self, variants: Sequence[Variant]) -> list[Scores]:
        network, batches = self.network, sliced(list(map(kept_problem, variants)), _BATCH_SIZE)
        with torch.no_grad(), enough_memory(self.device):
            logits = torch.cat([network.heads.answer(network.encoder.statements(b)) for b in batches])
        return [Scores(np.array([logit, 0.0])) for logit in logits.tolist()]

    def trace(self, graph: Graph, variant: Variant) -> Trace:
        """A sentence's attention is its probability of being in the proof, which serves both choices."""
        found, places = self.predict(kept_problem(variant)), np.flatnonzero(variant.keep)
        attention = np.zeros((2, len(graph.edges)))
        attention[:, places] = [found.nodes[node] for node in range(len(places))]
        nodes = [node for node in in_order(found.proof) if node != NAF]
        walks = (
            [Walk(tuple(places[nodes].tolist()), prod(found.nodes[node] for node in nodes))] if nodes else []
        )
        return Trace(attention, [walks, walks])


def _theory_graph(question: Question) -> Graph:
    graph = Graph(concepts={label: [] for label in question.labels})
    graph.edges = [
        graph.sentence_edge(sentence_name(place), Sentence(text, f"Sentence {place + 1}"), "theory")
        for place, text in enumerate(question.context[0].sentences)
    ]
    return graph
