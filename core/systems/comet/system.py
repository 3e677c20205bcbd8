"""COMET's abilities: complete a triple, score one, grow a graph, and suggest a question's missing edges."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from hopscope.core.contract import (
    LABELS,
    NO_EDITS,
    ChoiceResult,
    Edits,
    Evidence,
    Explanation,
    Graph,
    Question,
)
from hopscope.core.contract.question import MAX_CHOICE_LENGTH
from hopscope.core.models.tools import Tools
from hopscope.core.runtime.cards import checked_digest
from hopscope.core.runtime.files import CHECKPOINTS
from hopscope.core.systems.comet.cached_model import Comet
from hopscope.core.systems.comet.completions import FIVE_BEAMS, Completion, Decoding, Prompt
from hopscope.core.systems.comet.data import BASE_OF, BASES, CONCEPTNET, Base
from hopscope.core.systems.comet.evaluate import Evaluation, evaluate_comet
from hopscope.core.systems.comet.facts import Fact, checked_phrase, shown
from hopscope.core.systems.comet.growth import Growth, grow_graph, statement
from hopscope.core.systems.comet.suggestions import Suggester, Suggestion, missing_from

THE_REST = "anything else"


def open_system(tools: Tools, checkpoint: Path | str | None = None) -> "CompletionSystem":
    """The shipped models, or a checkpoint from `train comet`."""
    path = Path(checkpoint) if checkpoint else None
    return tools.keep(("comet", path and checked_digest(path)), lambda: CompletionSystem(path, tools))


class CompletionSystem:
    def __init__(self, checkpoint: Path | None, tools: Tools) -> None:
        """With no checkpoint, each relation goes to the shipped model of its knowledge base."""
        own = Comet(checkpoint, tools.device) if checkpoint else None
        self._models = {
            base: own or Comet(CHECKPOINTS / f"comet-{name}.safetensors", tools.device)
            for name, base in BASES.items()
        }
        self.suggester = Suggester(self.model(CONCEPTNET), tools)
        self.explain = lru_cache(maxsize=32)(self._explain)

    def model(self, base: Base) -> Comet:
        return self._models[base]

    def complete(self, subject: str, relation: str, decoding: Decoding = FIVE_BEAMS) -> list[Completion]:
        return self._complete([Prompt.ask(subject, relation)], decoding)[0]

    def rate(self, subject: str, relation: str, target: str) -> Completion:
        """Score an object as if COMET had written it."""
        return self._rate(Fact(*Prompt.ask(subject, relation), checked_phrase(target, "the object")))

    def suggest(self, explanation: Explanation) -> list[Suggestion]:
        """For each choice, the likeliest edge that this explanation's graph lacks; best first."""
        return missing_from(explanation.graph, self.suggester.rank(explanation.question))

    def evaluate(self, facts: Sequence[Fact]) -> Evaluation:
        return evaluate_comet(self.model(BASE_OF[facts[0].relation]), facts)

    def _complete(self, prompts: Sequence[Prompt], decoding: Decoding) -> list[list[Completion]]:
        found: dict[Prompt, list[Completion]] = {}
        for base in {BASE_OF[prompt.relation] for prompt in prompts}:
            own = [prompt for prompt in prompts if BASE_OF[prompt.relation] == base]
            found |= zip(own, self.model(base).complete(own, decoding), strict=True)
        return [found[prompt] for prompt in prompts]

    def _rate(self, fact: Fact) -> Completion:
        return self.model(BASE_OF[fact.relation]).rate([fact])[0]

    def _explain(self, growth: Growth, edits: Edits = NO_EDITS) -> Explanation:
        """The choices are the first prompt's objects, and a last one that holds all other probability."""
        graph = grow_graph(
            growth, edits, lambda prompts: self._complete(prompts, growth.decoding), self._rate
        )
        choices = _choices(graph, growth.prompts[0])
        question = Question.ask(statement(*growth.prompts[0], "…"), [choice.text for choice in choices])
        graph.concepts = {choice.label: [edge.tail for edge in choice.edges] for choice in choices}
        models = [self.model(BASE_OF[prompt.relation]) for prompt in growth.prompts]
        provenance = {name: value for model in models for name, value in model.provenance.items()}
        return Explanation(
            question, LABELS[0], choices, graph, "COMET", "none", 1.0, ("grown",), edits, [], provenance
        )


def _choices(graph: Graph, prompt: Prompt) -> list[ChoiceResult]:
    own = [edge for edge in graph.edges if edge.triple[:2] == prompt][: len(LABELS) - 1]
    choices: list[ChoiceResult] = []
    for label, edge in zip(LABELS, sorted(own, key=lambda edge: edge.status != "kept"), strict=False):
        assert edge.generation
        share = edge.generation.probability
        evidence = Evidence(*edge.triple, edge.source, None, None)
        choices.append(
            ChoiceResult(label, shown(edge.end)[:MAX_CHOICE_LENGTH], share, None, None, [evidence])
        )
    rest = max(0.0, 1 - math.fsum(choice.probability or 0 for choice in choices))
    return [*choices, ChoiceResult(LABELS[len(choices)], THE_REST, rest, None, None)]
