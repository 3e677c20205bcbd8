"""PRover on the explanation contract. The choices are true and false, and each sentence is an edge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from math import prod
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from hopscope.core.contract import Choice, Graph, Paragraph, Question, Sentence, Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.store import Store
from hopscope.core.models.base import GraphModel, Settings, Trace, Variant, Walk
from hopscope.core.systems.prover.checker import in_order
from hopscope.core.systems.prover.logic import NAF
from hopscope.core.systems.prover.network import Network, Prediction
from hopscope.core.systems.prover.problems import Problem, Query

if TYPE_CHECKING:
    from hopscope.core.models.reasoner import Tools

TRUE, FALSE = "T", "F"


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


class PRover(GraphModel):
    title = "PRover"
    stages = ("proof",)
    reads_conceptnet = False
    variants_per_batch = 32

    def __init__(self, network: Network) -> None:
        super().__init__(Settings())
        self.network = network
        self.predict = lru_cache(maxsize=16)(self._predict)

    def _predict(self, problem: Problem) -> Prediction:
        return self.network.predict([problem])[0]

    def build(self, question: Question, store: Store, amr: str) -> Graph:
        graph = Graph(concepts={label: [] for label in question.labels})
        graph.edges = [
            graph.sentence_edge(sentence_name(place), Sentence(text, f"Sentence {place + 1}"), "theory")
            for place, text in enumerate(question.context[0].sentences)
        ]
        return graph

    def read_all(
        self, questions: Sequence[Question], graphs: Sequence[Graph], store: Store, tools: "Tools"
    ) -> list[Problem]:
        return [Problem(one.id, one.context[0].sentences, (Query(one.text),)) for one in questions]

    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        network = self.network
        logits = network.heads.answer(network.encoder.statements(list(map(kept_problem, variants))))
        return list(torch.stack([logits, torch.zeros_like(logits)], 1))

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

    def add(self, graph: Graph, triple: Triple) -> None:
        raise InputError("PRover reads sentences, not triples; add a sentence to the theory instead")
