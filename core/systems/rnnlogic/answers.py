"""One query under some edits: its ranked answers, and each one's rules and paths."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Edits, Triple
from hopscope.core.contract.explanation import RuleUse, rule_name
from hopscope.core.runtime.lazy import lazy
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph, loose
from hopscope.core.systems.rnnlogic.path_counts import count_paths
from hopscope.core.systems.rnnlogic.paths import PathTable, edge_codes
from hopscope.core.systems.rnnlogic.rules import RuleSet, damped

LEADING_RULES, PATHS_PER_RULE, PATHS_OF_ONE_RULE = 6, 2, 12
Found = TypeVar("Found")


@dataclass
class Answer:
    entity: str
    score: float
    rank: int | None
    """Among the new answers, from 1; ties share one. None if it is known already, or no rule reaches it."""
    rules: list[RuleUse]
    """All that reach it, the weightiest first. The first few list some paths."""


def rule_key(name: str) -> str:
    """Equal for names of a rule that differ only in case or spacing."""
    return ",".join(map(loose, name.split(",")))


class Ranking:
    def __init__(
        self, graph: KnowledgeGraph, rule_set: RuleSet, head: str, relation: str, edits: Edits
    ) -> None:
        self.head, self.relation, self.edits = graph.entity(head), graph.relation(relation), edits
        self.graph, self.rules = graph.adding(graph.numbered(edits.add)), rule_set[self.relation]
        """The graph has the additions, and still has what is cut."""
        self.notices: list[str] = []
        self.cut, self.is_on = self._cut_facts(), self._rules_left_on()
        left = self.graph.without(self.cut)
        counts = count_paths(left, self.rules.trie, np.array([self.head]))
        on = np.flatnonzero(self.is_on)
        self.scores, is_new = self.rules.taking(on).score(counts[on])
        known = left.neighbours(self.head, self.relation)
        self.known = known[np.argsort(-left.degrees(known, self.relation ^ 1), kind="stable")]
        """The answers that the graph gives, the commonest first."""
        is_new[self.known] = False
        self._is_new, found = is_new, np.flatnonzero(is_new)
        self.order = found[np.argsort(-self.scores[found], kind="stable")]
        """The entities that a rule reaches and that the graph does not give as answers, the best first."""

    @lazy
    def bodies(self) -> list[tuple[str, ...]]:
        return [tuple(map(self.graph.relation_name, body)) for body in self.rules.bodies]

    def rank(self, entity: int) -> int | None:
        return (
            int((self.scores[self.order] > self.scores[entity]).sum()) + 1 if self._is_new[entity] else None
        )

    @property
    def caution(self) -> str:
        """Rules that count against an entity reach it too, so a first place alone says little."""
        if len(self.order) and self.scores[self.order[0]] <= 0:
            return "No new answer scores above zero: on balance, the rules count against all that they reach."
        return ""

    def top(self, count: int) -> list[Answer]:
        return Grounds(self, self.order[:count].tolist()).answers()

    def _cut_facts(self) -> Array:
        graph, edits = self.graph, self.edits
        edges = self._found(edits.remove, list(map(graph.find_edge, edits.remove)))
        nodes = self._found(edits.remove_nodes, list(map(graph.entities.find, edits.remove_nodes)))
        relations = self._found(
            edits.remove_relations, list(map(graph.find_relation, edits.remove_relations))
        )
        cut = np.array(edges, np.int64).reshape(-1, 3)
        if not nodes and not relations:
            return cut
        heads, kinds, tails = graph.facts.T
        is_cut = np.isin(heads, nodes) | np.isin(tails, nodes) | np.isin(kinds, np.array(relations, int) & ~1)
        return np.concatenate([cut, graph.facts[is_cut]])

    def _found(self, names: Sequence[object], found: Sequence[Found | None]) -> list[Found]:
        missing = (name for name, item in zip(names, found, strict=True) if item is None)
        self.notices += [f"“{name}” is not in the graph, so cutting it changes nothing." for name in missing]
        return [item for item in found if item is not None]

    def _rules_left_on(self) -> Array:
        is_on = np.ones(len(self.rules.bodies), bool)
        for name in self.edits.remove_rules:
            if (place := self.find_rule(name)) is None:
                relation = self.graph.relation_name(self.relation)
                self.notices.append(
                    f"“{name}” is no rule for {relation}, so switching it off changes nothing."
                )
            else:
                is_on[place] = False
        return is_on

    def find_rule(self, name: str) -> int | None:
        return self._rule_places.get(rule_key(name))

    @lazy
    def _rule_places(self) -> dict[str, int]:
        return {rule_key(rule_name(body)): place for place, body in enumerate(self.bodies)}


class Listed(NamedTuple):
    """A path that is shown: its answer's and its rule's places, and its row in the table."""

    answer: int
    rule: int
    path: int


class Grounds:
    """The paths behind a few answers."""

    def __init__(
        self, ranking: Ranking, entities: Sequence[int], with_cut: bool = False, only_rule: int | None = None
    ) -> None:
        """`with_cut` keeps what edits have silenced in its place, so that a picture keeps its shape.

        With `only_rule`, more of that rule's paths are listed, and no other's.
        """
        self.ranking, self.entities, weights = ranking, entities, ranking.rules.weights.astype(float)
        self.table = table = PathTable(ranking.graph, ranking.rules.trie, ranking.head, entities)
        self.cut_codes = edge_codes(ranking.graph, *ranking.cut.T)
        self.is_whole = self._avoiding(self.cut_codes)
        self.counts, self.weights = table.counts(self.is_whole), weights * ranking.is_on
        self.contributions = self.weights * damped(self.counts) + 0.0
        self._is_shown, sizes = self.is_whole, abs(self.contributions)
        if with_cut:  # But an answer's own triple was never its support.
            tails = np.array(entities)
            own = edge_codes(ranking.graph, np.array(ranking.head), np.array(ranking.relation), tails)
            self._is_shown = self._avoiding(np.intersect1d(own, self.cut_codes))
            sizes = abs(weights * damped(table.counts(self._is_shown)))
        self.orders = [np.argsort(-size, kind="stable")[: np.count_nonzero(size)].tolist() for size in sizes]
        self.listed = [
            Listed(answer, rule, path)
            for answer, order in enumerate(self.orders)
            for rule in (order[:LEADING_RULES] if only_rule is None else [only_rule])
            for path in self._best(answer, rule, PATHS_PER_RULE if only_rule is None else PATHS_OF_ONE_RULE)
        ]

    def _avoiding(self, codes: Array) -> Array:
        return np.asarray(~np.isin(self.table.edges, codes).any(axis=1))

    def _best(self, answer: int, rule: int, count: int) -> list[int]:
        """Those whose edges carry most of the rule's paths, and last any that double back on an edge.

        If all of these are cut, a whole one follows.
        """
        paths = self.table.of(answer, rule)
        paths = paths[self._is_shown[paths]]
        edges = self.table.edges[paths][:, : len(self.ranking.rules.bodies[rule])]
        _, places, uses = np.unique(edges, return_inverse=True, return_counts=True)
        doubles_back = (edges[:, 1:] == edges[:, :-1]).any(axis=1)
        paths = paths[np.lexsort((-np.log(uses[places]).sum(axis=1), doubles_back))]
        return list(dict.fromkeys([*paths[:count].tolist(), *paths[self.is_whole[paths]][:1].tolist()]))

    @lazy
    def listed_codes(self) -> list[int]:
        return list(dict.fromkeys(code for *_, path in self.listed for code in self.table.codes(path)))

    def triples(self, path: int) -> tuple[Triple, ...]:
        return tuple(map(self.table.triple, self.table.codes(path)))

    def scores_without(self, codes: Array) -> Array:
        """Each answer's score once these edges are cut too; minus infinity if no rule then reaches it."""
        lost = self.table.using(codes)
        counts = self.counts - self.table.counts(lost[self.is_whole[lost]])
        return np.where(counts @ self.ranking.is_on > 0, damped(counts) @ self.weights, -np.inf)

    def answers(self) -> list[Answer]:
        ranking, rules = self.ranking, self.ranking.rules
        paths: dict[tuple[int, int], list[tuple[Triple, ...]]] = {}
        for answer, rule, path in self.listed:
            paths.setdefault((answer, rule), []).append(self.triples(path))
        weights, precisions = rules.weights.tolist(), rules.precisions.tolist()
        return [
            Answer(
                ranking.graph.entities[entity],
                float(ranking.scores[entity]),
                ranking.rank(entity),
                [
                    RuleUse(
                        ranking.bodies[rule],
                        float(self.contributions[answer, rule]),
                        weights[rule],
                        precisions[rule],
                        int(self.counts[answer, rule]),
                        paths.get((answer, rule), []),
                        not ranking.is_on[rule],
                    )
                    for rule in self.orders[answer]
                ],
            )
            for answer, entity in enumerate(self.entities)
        ]
