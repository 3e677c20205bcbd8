"""The graph that a model reads for one question, with what was left out of it.

An edge is named by its triple, which is always the original fact:

>>> Triple.parse("Blowfish, AtLocation, sea water")
Triple(head='Blowfish', relation='AtLocation', tail='sea water')
>>> concept_name(" Sea  Water "), plain("sea_water")
('sea_water', 'sea water')
"""

import csv
import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from hopscope.core.contract.errors import InputError

NodeKind = Literal["entity", "amr", "frame", "concept", "document"]
Side = Literal["question", "between", "answer"]
Source = Literal["conceptnet", "knowledge", "amr", "grounding", "user", "imported", "text", "generated"]
Status = Literal["kept", "cut", "capped", "pruned", "suggested"]
Novelty = Literal["known", "new fact", "new phrase"]


def concept_name(text: str) -> str:
    return "_".join(text.lower().split())


def plain(node_id: str) -> str:
    """A node's name as words, without the `#2` that tells repeated AMR concepts apart."""
    return re.sub(r"#\d+$", "", node_id).replace("_", " ")


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = [part.strip() for part in next(csv.reader([" ".join(text.split())], skipinitialspace=True))]
        if len(parts) != 3 or not all(parts):
            raise InputError(f"{text!r} is not a triple; write it as head,Relation,tail")
        return cls(*parts)

    def __str__(self) -> str:
        return " ".join(self)


QUESTION_TRIPLE = Triple("question", "Sentence", "0")
"""Names the question itself, as one end of a tie."""


@dataclass(slots=True)
class Node:
    id: str
    kind: NodeKind
    side: Side
    spans: tuple[tuple[int, int], ...] = ()
    """The characters of the question that the node stands for."""
    choices: tuple[str, ...] = ()
    """The choices that name this concept."""
    anchor: bool = False
    unlisted: dict[Status, int] = field(default_factory=dict)
    """How many more links were left out than the graph lists."""


class Mark(NamedTuple):
    """Characters of a sentence that play a role, such as `ARG0` or `V`, or that spell a choice."""

    start: int
    end: int
    role: str
    choice: str | None = None


@dataclass(slots=True)
class Sentence:
    """The words of an edge, for a model that reads its evidence as text."""

    text: str
    origin: str = ""
    """Where it comes from, as people should see it."""
    url: str = ""
    marks: tuple[Mark, ...] = ()
    ranks: dict[str, int] = field(default_factory=dict)
    """By choice, its rank in retrieval, from 1."""
    places: dict[str, int] = field(default_factory=dict)
    """By choice, its place in the order of reading, from 1."""


class Tie(NamedTuple):
    """A link between two sentences. It follows from their words, and goes when either is cut."""

    first: Triple
    second: Triple
    rule: str
    """What made it, as in "both name “river”"."""


@dataclass(frozen=True, slots=True)
class Generation:
    """What a language model makes of an edge's tail, given its head and relation."""

    probability: float
    novelty: Novelty
    """Whether it was trained on this triple, or only on this tail in others, or on neither."""
    tokens: tuple[tuple[str, float], ...] = ()
    """Each token with its probability. The last is the end mark."""


@dataclass(slots=True)
class Edge:
    triple: Triple
    start: str
    end: str
    """Node ids. They differ from the triple where a frame, `live-01`, holds the links of `live`."""
    source: Source = "conceptnet"
    status: Status = "kept"
    weight: float | None = None
    inverted: bool = False
    """PENMAN wrote this AMR edge from its end, as in `:ARG0-of`."""
    choices: tuple[str, ...] | None = None
    """The choices whose graphs hold the edge; None where one graph serves all."""
    sentence: Sentence | None = None
    generation: Generation | None = None

    @property
    def is_fact(self) -> bool:
        return self.source not in ("amr", "grounding")

    def serves(self, label: str) -> bool:
        return self.choices is None or label in self.choices


@dataclass
class Graph:
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    """What the model reads, and what the user cut from that."""
    omitted: list[Edge] = field(default_factory=list)
    """The most relevant of the links that pruning or the cap removed, and any that are only suggested."""
    concepts: dict[str, list[str]] = field(default_factory=dict)
    """Each choice's concepts, the one closest to its whole text first."""
    mentions: list[tuple[int, int, str]] = field(default_factory=list)
    """Where the question names a concept: start, end and the concept."""
    penman: str | None = None
    parse_failed: bool = False
    ties: list[Tie] = field(default_factory=list)
    focus: str | None = None
    """The question's concept that links to most choices."""

    def concept_node(self, concept: str) -> Node:
        """The node of this name, added if it is new."""
        if concept not in self.nodes:
            spans = tuple([(start, end) for start, end, name in self.mentions if name == concept])
            choices = tuple([label for label, concepts in self.concepts.items() if concept in concepts])
            self.nodes[concept] = Node(concept, "concept", "answer" if choices else "between", spans, choices)
        return self.nodes[concept]

    def add(self, triple: Triple) -> None:
        """A user's triple, for every choice."""
        head, tail = self.concept_node(triple.head), self.concept_node(triple.tail)
        self.edges.append(Edge(triple, head.id, tail.id, "user"))

    def sentence_edge(self, triple: Triple, sentence: Sentence, document: str) -> Edge:
        """An edge for a sentence of running text, to be listed in `edges` or `omitted`.

        Being an edge, a sentence is cut, weighed and tested like any fact. `triple` is its name, and
        its ends are both the document's node, so cutting that node cuts all the document's sentences.
        """
        node = f"text:{concept_name(document)}"
        self.nodes.setdefault(node, Node(node, "document", "between"))
        return Edge(triple, node, node, "text", sentence=sentence)

    def name(self, triple: Triple) -> str:
        """How people know an edge: by its triple, or by its words if it is a sentence of running text."""
        found = next((edge for edge in self.edges if edge.source == "text" and edge.triple == triple), None)
        return f"“{found.sentence.text}”" if found and found.sentence else str(triple).replace("_", " ")

    def count(self, status: Status) -> int:
        """How many knowledge links have this status, listed or not."""
        listed = sum(edge.is_fact and edge.status == status for edge in self.edges + self.omitted)
        return listed + sum(node.unlisted.get(status, 0) for node in self.nodes.values())
