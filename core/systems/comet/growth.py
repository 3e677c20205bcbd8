"""Grow a graph from a phrase: each prompt hangs COMET's objects on a node that is already there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from hopscope.core.contract import Edge, Edits, Graph, Node, Sentence, Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import field_name
from hopscope.core.systems.comet.completions import Completion, Decoding, Prompt
from hopscope.core.systems.comet.data import ATOMIC, BASE_OF, KINDS, wording
from hopscope.core.systems.comet.facts import Fact, checked_phrase, phrase, shown

MAX_PROMPTS = 60
EXAMPLES = {
    "otter": "thing",
    "umbrella": "thing",
    "bake bread": "activity",
    "personx adopts a stray cat": "event",
    "personx fixes persony's bicycle": "event",
}


@dataclass(frozen=True)
class Growth:
    """The first prompt's subject is the root. A prompt whose subject is not in the graph adds nothing."""

    prompts: tuple[Prompt, ...]
    decoding: Decoding

    def __post_init__(self) -> None:
        if not 1 <= len(self.prompts) <= MAX_PROMPTS:
            raise InputError(f"a graph can grow along 1 to {MAX_PROMPTS} relations in all; start a new one")

    @classmethod
    def of(cls, subject: str, asked: str = "thing", decoding: Decoding | None = None) -> Self:
        """`asked` is a relation, or a kind of subject: thing, activity or event."""
        return cls(_prompts(subject, asked), decoding or Decoding("beam", usual_width(asked)))

    def then(self, node: str, asked: str) -> Self:
        return replace(self, prompts=tuple(dict.fromkeys(self.prompts + _prompts(node, asked))))

    @property
    def root(self) -> str:
        return self.prompts[0].subject

    def as_read(self, prompt: Prompt) -> Prompt:
        """ATOMIC's subjects are events of PersonX, while its objects leave the actor out."""
        if BASE_OF[prompt.relation] != ATOMIC or prompt.subject == self.root or "personx" in prompt.subject:
            return prompt
        return prompt._replace(subject=f"personx {prompt.subject.removeprefix('to ')}")


def usual_width(asked: str) -> int:
    """An event has more relations, so fewer objects of each fit on a screen."""
    return 2 if asked == "event" else 3


def _prompts(subject: str, asked: str) -> tuple[Prompt, ...]:
    return tuple(Prompt.ask(subject, relation) for relation in KINDS.get(asked, (asked,)))


def statement(subject: str, relation: str, target: str) -> str:
    return shown(f"{subject} {wording(relation)} {target}")


def grow_graph(
    growth: Growth,
    edits: Edits,
    complete: Callable[[Sequence[Prompt]], list[list[Completion]]],
    rate: Callable[[Fact], Completion],
) -> Graph:
    """Cut edges stay, marked as cut, and nothing grows beyond them. No other object takes their place."""
    graph, held = Graph({growth.root: Node(growth.root, "concept", "question")}), set()
    removed = {(phrase(head), field_name(relation), phrase(tail)) for head, relation, tail in edits.remove}
    nodes, relations = set(map(phrase, edits.remove_nodes)), set(map(field_name, edits.remove_relations))
    added = [
        (Prompt.ask(head, relation), checked_phrase(tail, "the object")) for head, relation, tail in edits.add
    ]
    reached, frontier = set(), {growth.root}
    while frontier:
        reached |= frontier
        prompts = [prompt for prompt in growth.prompts if prompt.subject in frontier]
        written = zip(prompts, complete(list(map(growth.as_read, prompts))), strict=True)
        found = [(prompt, completion, False) for prompt, row in written for completion in row]
        found += [
            (p, rate(Fact(*growth.as_read(p), tail)), True) for p, tail in added if p.subject in frontier
        ]
        for prompt, completion, is_added in found:
            triple, relation = Triple(*prompt, completion.text), field_name(prompt.relation)
            if triple in held:
                continue
            held.add(triple)
            is_cut = (triple.head, relation, triple.tail) in removed or relation in relations
            graph.nodes.setdefault(triple.tail, Node(triple.tail, "concept", "between"))
            graph.edges.append(
                Edge(
                    triple,
                    triple.head,
                    triple.tail,
                    "user" if is_added else "generated",
                    "cut" if is_cut or nodes & {triple.head, triple.tail} else "kept",
                    sentence=Sentence(statement(*growth.as_read(prompt), triple.tail)),
                    generation=completion.generation,
                )
            )
        frontier = {edge.end for edge in graph.edges if edge.status == "kept"} - reached
    return graph
