"""Draw an imported prediction: its own scored paths, in KagNet's form, or else ConceptNet's links."""

import json
from collections import Counter
from itertools import pairwise

from hopscope.core.analysis.runs import Outcome
from hopscope.core.contract import ChoiceResult, Edge, Evidence, Explanation, Graph, Path, Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import Record
from hopscope.core.explain.case import path_sentence
from hopscope.core.knowledge.grounding import ground
from hopscope.core.knowledge.relations import RELATIONS
from hopscope.core.knowledge.store import Store
from hopscope.core.knowledge.subgraph import DEFAULT_NODE_CAP, choice_subgraphs, grounded_graph
from hopscope.core.models.tools import Tools

PATHS_PER_CHOICE = 10
ScoredPaths = dict[str, list[tuple[float, list[str]]]]
"""By choice: each path's score, and its concepts and relations in turn. `*` marks a reversed relation."""


def read_paths(record: Record) -> ScoredPaths:
    """Each choice's best paths. A path's score is its pair's attention times its own."""
    nested = record.get("question")
    choices = nested.get("choices") if isinstance(nested, dict) else None
    found: ScoredPaths = {}
    for choice in choices if isinstance(choices, list) else ():
        if not isinstance(choice, dict) or not isinstance(choice.get("explanation"), list):
            continue
        try:
            scored = [
                (float(pair["pair_score"]) * float(path["path_score"]), path["concept_relation_path"])
                for pair in choice["explanation"]
                for path in pair["paths"]
                if len(path["concept_relation_path"]) >= 3 and len(path["concept_relation_path"]) % 2
            ]
            best = sorted(scored, key=lambda path: -path[0])[:PATHS_PER_CHOICE]
            found[choice["label"]] = [(score, [_bare(step) for step in steps]) for score, steps in best]
        except (KeyError, TypeError, ValueError, AttributeError):
            raise InputError("a path needs pair_score, path_score and concept_relation_path") from None
    return found


def _bare(uri: str) -> str:
    return uri.removeprefix("/c/en/").partition("/")[0] if uri.startswith("/c/") else uri.removeprefix("/r/")


def explain_imported(outcome: Outcome, name: str, tools: Tools) -> Explanation:
    question = outcome.question
    unknown: list[float | None] = [None] * len(question.choices)
    choices = [
        ChoiceResult(c.label, c.text, p, None, None)
        for c, p in zip(question.choices, outcome.probabilities or unknown, strict=True)
    ]
    if outcome.paths is None:
        graph = choice_subgraphs(question, tools.store(), DEFAULT_NODE_CAP)
        notice = "The file has no paths. This is ConceptNet around the question, not evidence from the model."
        return Explanation(
            question, outcome.prediction, choices, graph, name, "none", 1.0, ("subgraph",), notices=[notice]
        )
    store, paths = tools.store(all_relations=True), json.loads(outcome.paths)
    graph = grounded_graph(ground(question, store))
    for choice in choices:
        _draw_paths(graph, choice, paths.get(choice.label, []), store)
    return Explanation(
        question, outcome.prediction, choices, graph, name, "none", 1.0, ("attention", "paths")
    )


def _draw_paths(
    graph: Graph, choice: ChoiceResult, paths: list[tuple[float, list[str]]], store: Store
) -> None:
    attention: dict[Triple, float] = {}
    scores = Counter(score for score, _ in paths)
    edges = {edge.triple: edge for edge in graph.edges}
    for score, steps in paths:
        first, last = graph.concept_node(steps[0]), graph.concept_node(steps[-1])
        if not first.choices:
            first.side = "question"
        if choice.label not in last.choices:
            last.side, last.choices = "answer", (*last.choices, choice.label)
        chain = []
        for (head, tail), relation in zip(pairwise(steps[::2]), steps[1::2], strict=True):
            found = _original(
                Triple(tail, relation[:-1], head) if relation.endswith("*") else Triple(head, relation, tail),
                store,
            )
            edge = edges.setdefault(found.triple, found)
            edge.choices = tuple(dict.fromkeys((*(edge.choices or ()), choice.label)))
            attention[edge.triple] = attention.get(edge.triple, 0.0) + score
            graph.concept_node(tail)
            chain.append(edge)
        choice.paths.append(
            Path(tuple(e.triple for e in chain), path_sentence(chain), score, None, scores[score] > 1)
        )
    graph.edges = list(edges.values())
    ranked = sorted(attention, key=lambda triple: -attention[triple])
    choice.edges = [Evidence(*triple, edges[triple].source, attention[triple], None) for triple in ranked]


def _original(triple: Triple, store: Store) -> Edge:
    """The ConceptNet fact behind a merged relation, where our copy has it."""
    known = store.between(triple.head, triple.tail)
    merged = (edge for edge in known if RELATIONS[edge.triple.relation].group == triple.relation)
    exact = (edge for edge in known if edge.triple == triple)
    return next(exact, None) or next(merged, None) or Edge(triple, triple.head, triple.tail, "imported")
