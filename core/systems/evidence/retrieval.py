"""Gather each choice's evidence: the triples on its paths from the question, and retrieved sentences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from hopscope.core.contract import Edge, Graph, Mark, Question, Sentence, Triple
from hopscope.core.knowledge.corpus import Corpus
from hopscope.core.knowledge.documents import Passage
from hopscope.core.knowledge.relations import fact_sentence
from hopscope.core.knowledge.store import Store
from hopscope.core.knowledge.subgraph import DEFAULT_NODE_CAP, choice_subgraphs
from hopscope.core.roles.frames import Frame
from hopscope.core.runtime.files import digest

LISTED_OVER_CAP = 2
"""For each choice and source, how much of the evidence that was found but not read is listed."""
MAX_FRAMES = 2
_CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")


def find_paths(graph: Graph, edges: Iterable[int], label: str) -> list[tuple[int, ...]]:
    """The paths of one or two of these edges, from a concept of the question to one of the choice."""
    answers = graph.concepts[label]
    asked = {concept for *_, concept in graph.mentions}.difference(answers)
    from_question: dict[str, list[int]] = defaultdict(list)
    to_choice: list[tuple[str, int]] = []
    for index in edges:
        edge = graph.edges[index]
        for near, far in ((edge.start, edge.end), (edge.end, edge.start)):
            if far in answers and near not in answers:
                to_choice.append((near, index))
            elif near in asked and far not in answers:
                from_question[far].append(index)
    return [
        path
        for near, last in to_choice
        for path in ([(last,)] if near in asked else [(first, last) for first in from_question[near]])
    ]


def concept_graph(question: Question, store: Store, limit: int) -> Graph:
    """Up to `limit` triples a choice. Short paths come first, then those through the rarest concepts."""
    graph = choice_subgraphs(question, store, DEFAULT_NODE_CAP)
    degrees = dict(zip(graph.nodes, store.degrees(store.ids(list(graph.nodes))).tolist(), strict=True))
    found = graph.edges
    read: dict[int, dict[str, int]] = defaultdict(dict)
    capped: dict[int, dict[str, int]] = defaultdict(dict)
    for label, answers in graph.concepts.items():

        def cost(path: tuple[int, ...], answers: list[str] = answers) -> tuple[bool, int, int]:
            ends = {end for index in path for end in (found[index].start, found[index].end)}
            return answers[0] not in ends, len(path), sum(degrees[end] for end in ends.difference(answers))

        chosen: list[int] = []
        rest: list[int] = []
        held = (index for index, edge in enumerate(found) if edge.serves(label))
        for path in sorted(find_paths(graph, held, label), key=cost):
            new = [index for index in path if index not in chosen]
            (chosen if len(chosen) + len(new) <= limit else rest).extend(new)
        over = [index for index in dict.fromkeys(rest) if index not in chosen][:LISTED_OVER_CAP]
        for rank, index in enumerate(chosen + over, 1):
            (read if rank <= len(chosen) else capped)[index][label] = rank
    graph.edges = [as_sentence(found[index], ranks) for index, ranks in read.items()]
    graph.omitted = [as_sentence(found[index], ranks) for index, ranks in capped.items() if index not in read]
    for edge in graph.omitted:
        edge.status = "capped"
    used = {end for edge in graph.edges + graph.omitted for end in (edge.start, edge.end)}
    graph.nodes = {name: node for name, node in graph.nodes.items() if name in used or node.side != "between"}
    for node in graph.nodes.values():
        node.unlisted.clear()
    return graph


def as_sentence(edge: Edge, ranks: dict[str, int]) -> Edge:
    """The fact as evidence for these choices."""
    origin = "Added by you" if edge.source == "user" else "ConceptNet"
    edge.sentence, edge.choices = Sentence(fact_sentence(edge.triple), origin, ranks=ranks), tuple(ranks)
    return edge


def add_context(graph: Graph, links: Sequence[tuple[str, Edge]]) -> None:
    """Add each link to the evidence of the choice with that label, after the triples of its paths."""
    held = {edge.triple: edge for edge in graph.edges}
    for label, link in links:
        if link.triple not in held:
            graph.edges.append(held.setdefault(link.triple, as_sentence(link, {})))
            for end in (link.start, link.end):
                graph.concept_node(end)
        edge, rank = held[link.triple], 1 + sum(edge.serves(label) for edge in graph.edges)
        if edge.sentence and not edge.serves(label):
            as_sentence(edge, edge.sentence.ranks | {label: rank})
    graph.omitted = [edge for edge in graph.omitted if edge.triple not in held]


def retrieve(graph: Graph, question: Question, corpus: Corpus, limit: int) -> None:
    """Add up to `limit` sentences a choice. One that several choices find is one edge."""
    read: dict[Passage, dict[str, int]] = defaultdict(dict)
    capped: dict[Passage, dict[str, int]] = defaultdict(dict)
    first_seen: dict[str, Passage] = {}
    for choice in question.choices:
        for rank, found in enumerate(corpus.search(choice.text, question.text, limit + LISTED_OVER_CAP), 1):
            (read if rank <= limit else capped)[first_seen.setdefault(found.text, found)][choice.label] = rank
    for passage, ranks in (capped | read).items():
        title = "_".join(re.findall(r"\w+", passage.title.lower())) or "untitled"
        name = Triple(title, passage.collection, digest(passage.text)[:6])
        sentence = Sentence(passage.text, f"{passage.collection}: {passage.title}", passage.url, ranks=ranks)
        edge = graph.sentence_edge(name, sentence, passage.collection)
        edge.choices, edge.status = tuple(ranks), "kept" if passage in read else "capped"
        (graph.edges if passage in read else graph.omitted).append(edge)


def role_marks(frames: Sequence[Frame]) -> tuple[Mark, ...]:
    """Subject, predicate and object, three marks a frame: the two core arguments numbered lowest."""
    marks = []
    for frame in frames:
        core = sorted((span for span in frame.arguments if span.role in _CORE_ROLES), key=lambda s: s.role)
        if len(core) >= 2:
            marks += [Mark(span.start, span.end, span.role) for span in (core[0], frame.predicate, core[1])]
    return tuple(marks[: 3 * MAX_FRAMES])
