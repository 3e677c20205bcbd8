"""A model's answer and the evidence for it. It can be saved, loaded and drawn without the model."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Self

from hopscope.core.contract.edits import NO_EDITS, Edits
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.graph import Graph, Source, Triple
from hopscope.core.contract.proof import ProofGraph
from hopscope.core.contract.question import Question

FORMAT = 1


@dataclass(slots=True)
class Evidence:
    """One edge, as it bears on one choice."""

    head: str
    relation: str
    tail: str
    source: Source
    attention: float | None
    """None where the model has none."""
    effect: float | None
    """The choice's probability with the edge, minus that without; None where it is not measured."""
    text: str | None = None
    origin: str | None = None
    rank: int | None = None
    place: int | None = None
    """For evidence read as a sentence: its words, its source, and its turn in retrieval and in reading."""

    @property
    def triple(self) -> Triple:
        return Triple(self.head, self.relation, self.tail)

    @property
    def name(self) -> str:
        """As `Graph.name`."""
        return f"“{self.text}”" if self.source == "text" else str(self.triple).replace("_", " ")


@dataclass(slots=True)
class Path:
    """A chain of edges from the question to a choice."""

    edges: tuple[Triple, ...]
    sentence: str
    attention: float
    effect: float | None
    """The choice's probability with the path, minus that with all of its edges cut."""
    tied: bool = False
    """Another path of this choice has exactly the same weight."""


@dataclass(slots=True)
class RuleUse:
    """One chain rule, as it bears on one choice. A choice's contributions add up to its score."""

    body: tuple[str, ...]
    """Relations in the order walked; `!` before one walks it backwards."""
    contribution: float
    weight: float
    precision: float
    count: int
    """How many paths follow the body."""
    paths: list[tuple[Triple, ...]] = field(default_factory=list)
    """The first few, with those that an edit has cut."""
    is_off: bool = False

    @property
    def name(self) -> str:
        return rule_name(self.body)


def rule_name(body: Iterable[str]) -> str:
    """How people and edits name a rule. The empty body leads from an entity to itself."""
    return ", ".join(body) or "itself"


@dataclass
class ChoiceResult:
    label: str
    text: str
    probability: float | None
    text_score: float | None
    graph_score: float | None
    """Log-probabilities; `probability` is the softmax of text + weight * graph. Imports may lack them."""
    edges: list[Evidence] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    node_effects: dict[str, float] = field(default_factory=dict)
    rules: list[RuleUse] = field(default_factory=list)


@dataclass
class Explanation:
    question: Question
    prediction: str
    choices: list[ChoiceResult]
    graph: Graph
    model: str
    """The name that people see."""
    text_model: str
    weight: float
    stages: tuple[str, ...]
    """The steps in which the graph is shown."""
    edits: Edits = NO_EDITS
    notices: list[str] = field(default_factory=list)
    provenance: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT
    proof: ProofGraph | None = None

    def __post_init__(self) -> None:
        if self.format > FORMAT:
            raise InputError(f"this explanation has format {self.format}; it needs a newer Hopscope")
        if [choice.label for choice in self.choices] != self.question.labels:
            raise InputError("the explanation's choices are not its question's")

    def choice(self, label: str) -> ChoiceResult:
        return self.choices[self.question.labels.index(label)]

    @property
    def can_rerun(self) -> bool:
        return self.choices[0].graph_score is not None

    @property
    def has_text_term(self) -> bool:
        return self.can_rerun and self.text_model != "none"

    @property
    def ranked(self) -> list[ChoiceResult]:
        """The choices, most probable first."""
        return sorted(self.choices, key=lambda c: (c.label != self.prediction, -(c.probability or 0)))

    def save(self, path: os.PathLike[str] | str) -> None:
        """Write `.html`, `.svg`, `.png`, `.pdf` or `.json`."""
        from hopscope.core.export.files import save_explanation

        save_explanation(self, path)

    def _repr_html_(self) -> str:
        from hopscope.core.export.files import notebook_html

        return str(notebook_html(self))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        from hopscope.core.contract.checked_json import load

        return load(cls, text, "the explanation")
