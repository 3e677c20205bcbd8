"""RNNLogic on the explanation contract.

The choices are the best few answers, labelled by place; the prediction is empty if no rule reaches one.
An edge's attention is its share of an answer's contributions, whatever their sign, and its effect comes from
scoring again without its paths.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path as FilePath
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import softmax

from hopscope.core.arrays import Array
from hopscope.core.contract import (
    NO_EDITS,
    Choice,
    ChoiceResult,
    Edge,
    Edits,
    Evidence,
    Explanation,
    Graph,
    Node,
    Path,
    Question,
    Triple,
)
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.relations import fact_sentence
from hopscope.core.runtime.cards import checked_digest
from hopscope.core.runtime.files import file_digest
from hopscope.core.runtime.lazy import lazy
from hopscope.core.systems.rnnlogic.answers import Answer, Grounds, Ranking
from hopscope.core.systems.rnnlogic.evaluate import Evaluation, evaluate_rules
from hopscope.core.systems.rnnlogic.graph import forwards
from hopscope.core.systems.rnnlogic.knowledge import Knowledge, open_knowledge
from hopscope.core.systems.rnnlogic.paths import edge_codes
from hopscope.core.systems.rnnlogic.rules import RuleSet

if TYPE_CHECKING:
    from hopscope.core.models.tools import Tools

CHOICES = 5
_EXAMPLE_HEADS, _EXAMPLE_RELATIONS = 10, 4
UNRANKED = "–"
_LEAST_PROBABILITY = 1e-30


def open_system(
    tools: "Tools", graph: FilePath | str = "family", checkpoint: FilePath | str | None = None
) -> "RuleSystem":
    """RNNLogic on a named graph, or on a file or folder of triples."""
    knowledge = open_knowledge(graph, tools.data, tools.store)
    path = FilePath(checkpoint) if checkpoint else knowledge.rules_file(str(tools.device))
    return tools.keep(
        ("rnnlogic", knowledge.version, checked_digest(path)), lambda: RuleSystem(knowledge, path)
    )


class RuleSystem:
    def __init__(self, knowledge: Knowledge, checkpoint: FilePath) -> None:
        self.knowledge, self.graph = knowledge, knowledge.graph
        self.rules = RuleSet.load(checkpoint, self.graph)
        self.provenance = {"checkpoint": file_digest(checkpoint), "graph": knowledge.version}
        self._ranking = lru_cache(maxsize=16)(Ranking)
        self._explanation = lru_cache(maxsize=32)(self._explain)

    def rank(self, head: str, relation: str, edits: Edits = NO_EDITS) -> Ranking:
        return self._ranking(self.graph, self.rules, head, relation, edits)

    @lazy
    def example(self) -> tuple[str, str]:
        """Of a few heads and the commonest relations, the query with the best new answer."""
        graph, (heads, kinds, _) = self.graph, self.graph.facts.T
        spread = np.unique(heads[np.linspace(0, len(heads) - 1, _EXAMPLE_HEADS, dtype=int)])
        numbers, counts = np.unique(kinds, return_counts=True)
        commonest = numbers[np.argsort(-counts, kind="stable")[:_EXAMPLE_RELATIONS]]

        def best_score(query: tuple[str, str]) -> float:
            ranking = Ranking(graph, self.rules, *query, NO_EDITS)
            return float(ranking.scores[ranking.order].max(initial=-np.inf))

        queries = ((graph.entities[h], graph.relation_name(r)) for h in spread for r in commonest)
        return max(queries, key=best_score)

    def answers(self, head: str, relation: str, edits: Edits = NO_EDITS, count: int = 10) -> list[Answer]:
        """The best answers that the graph does not hold already."""
        return self.rank(head, relation, edits).top(count)

    def support(self, triple: Triple, edits: Edits = NO_EDITS) -> Answer:
        """What the rules make of a triple, whether or not the graph holds it. Its own edge is never used."""
        ranking = self.rank(triple.head, triple.relation, self.hiding(triple, edits))
        return Grounds(ranking, [self.graph.entity(triple.tail)]).answers()[0]

    def hiding(self, triple: Triple, edits: Edits = NO_EDITS) -> Edits:
        """The edits with this triple cut, if the graph holds it."""
        own = [forwards(triple)] if self.graph.find_edge(triple) else []
        return replace(edits, remove=[*edits.remove, *own])

    def explain(
        self, head: str, relation: str, edits: Edits = NO_EDITS, answer: str = "", rule: str = ""
    ) -> Explanation:
        """`answer` is drawn, whatever its rank. With `rule`, only that rule's paths are listed."""
        return self._explanation(head, relation, edits, answer, rule)

    def evaluate(self, split: str = "test") -> Evaluation:
        training, valid, test, _ = self.knowledge.splits
        asked, rest = {"valid": (valid, test), "test": (test, valid)}[split]
        # One that the rules can read off the graph tests nothing.
        asked = asked[~np.isin(edge_codes(training, *asked.T), edge_codes(training, *training.facts.T))]
        if not len(asked):
            raise InputError(
                "there are no held-out triples to rank", "give a file of them as --questions FILE"
            )
        return evaluate_rules(training, self.rules, asked, rest)

    def _explain(self, head: str, relation: str, edits: Edits, answer: str, rule: str) -> Explanation:
        ranking = self.rank(head, relation, edits)
        entities = ranking.order[:CHOICES].tolist() + ([self.graph.entity(answer)] if answer else [])
        grounds = Grounds(
            ranking, list(dict.fromkeys(entities or [ranking.head])), True, ranking.find_rule(rule)
        )
        answers, graph = grounds.answers(), _graph(grounds)
        if answer:
            graph.nodes[self.graph.entities[entities[-1]]].anchor = True
        places = (np.flatnonzero(ranking.order == entity) for entity in grounds.entities)
        labels = [str(place[0] + 1) if len(place) else UNRANKED for place in places]
        choices = _Weigher(grounds, graph).choices(labels, answers)
        graph.concepts = {choice.label: [choice.text] for choice in choices}
        text = f"{graph.focus} {self.graph.relation_name(ranking.relation)} ?"
        question = Question(
            "query", text, tuple(Choice(choice.label, choice.text) for choice in choices), is_open=True
        )
        best = labels[0] if len(ranking.order) else ""
        return Explanation(
            question,
            best,
            choices,
            graph,
            "RNNLogic",
            "none",
            1.0,
            ("rules",),
            edits,
            ranking.notices,
            self.provenance,
        )


def _graph(grounds: Grounds) -> Graph:
    """The edges of the listed paths."""
    ranking, names = grounds.ranking, grounds.ranking.graph.entities
    graph = Graph(focus=names[ranking.head])
    graph.nodes = {names[entity]: Node(names[entity], "entity", "answer") for entity in grounds.entities}
    graph.nodes[names[ranking.head]] = Node(names[ranking.head], "entity", "question")
    added = edge_codes(ranking.graph, *ranking.graph.numbered(ranking.edits.add).T)
    for code in grounds.listed_codes:
        triple = grounds.table.triple(code)
        edge = Edge(triple, triple.head, triple.tail, "user" if code in added else "knowledge")
        edge.status = "cut" if code in grounds.cut_codes else "kept"
        graph.edges.append(edge)
        for end in (triple.head, triple.tail):
            graph.nodes.setdefault(end, Node(end, "entity", "between"))
    return graph


class _Weigher:
    """Probabilities are shared out among the choices. One that no rule reaches gets none."""

    def __init__(self, grounds: Grounds, graph: Graph) -> None:
        self.grounds, self.table, ranking = grounds, grounds.table, grounds.ranking
        self.is_ranked = np.array([ranking.rank(entity) is not None for entity in grounds.entities])
        self.whole = self._probabilities([])
        self.edges = dict(zip(grounds.listed_codes, graph.edges, strict=True))
        self.node_effects = {
            node: self._effects(self.table.codes_at(ranking.graph.entity(node))) for node in graph.nodes
        }
        each = abs(grounds.contributions) / np.maximum(grounds.counts, 1)
        each /= np.maximum(abs(grounds.contributions).sum(axis=1, keepdims=True), _LEAST_PROBABILITY)
        self.shares = each.ravel()[self.table.groups] * grounds.is_whole
        """Each path's share of its answer's contributions."""

    def _probabilities(self, cut: Sequence[int] | Array) -> Array:
        scores = np.where(self.is_ranked, self.grounds.scores_without(np.array(cut, np.int64)), -np.inf)
        return np.asarray(softmax(scores)) if np.isfinite(scores).any() else np.zeros(len(scores))

    def _effects(self, cut: Sequence[int] | Array) -> list[float]:
        return list((self.whole - self._probabilities(cut)).tolist())

    def choices(self, labels: Sequence[str], answers: Sequence[Answer]) -> list[ChoiceResult]:
        named = map(Choice, labels, (answer.entity for answer in answers))
        logs = np.log(np.maximum(self.whole, _LEAST_PROBABILITY)).tolist()
        choices = [
            ChoiceResult(choice.label, choice.text, share, None, log)
            for choice, share, log in zip(named, self.whole.tolist(), logs, strict=True)
        ]
        for place, (choice, answer) in enumerate(zip(choices, answers, strict=True)):
            choice.rules, choice.paths = answer.rules, self._paths(place)
            choice.node_effects = {node: effects[place] for node, effects in self.node_effects.items()}
        for code, edge in self.edges.items():
            paths = self.table.using(np.array([code]))
            attention = np.bincount(self.table.groups[paths] // self.table.shape[1], self.shares[paths])
            for choice, share, effect in zip(
                choices, attention.tolist(), self._effects([code]), strict=False
            ):
                if share:
                    choice.edges.append(Evidence(*edge.triple, edge.source, share, effect))
        for choice in choices:
            choice.edges.sort(key=lambda evidence: -(evidence.attention or 0))
        return choices

    def _paths(self, place: int) -> list[Path]:
        paths = []
        for answer, _, path in self.grounds.listed:
            if answer == place and self.shares[path] and (triples := self.grounds.triples(path)):
                sentence = "; ".join(map(fact_sentence, triples)) + "."
                effect = self._effects(self.table.codes(path))[place]
                paths.append(Path(triples, sentence, float(self.shares[path]), effect))
        return paths
