"""Turn PENMAN into the contract's nodes and edges, each node aligned to the words it stands for.

>>> nodes, edges = amr_graph("(l / live-01 :ARG0 (o / otter))", "Otters live.")
>>> [(node.id, node.spans) for node in nodes], [str(edge.triple) for edge in edges]
([('live-01', ((7, 11),)), ('otter', ((0, 6),))], ['live-01 ARG0 otter'])
"""

import re
from collections import Counter
from itertools import takewhile

import penman
from penman.models import amr as amr_model

from hopscope.core.amr.notation import read_penman
from hopscope.core.contract import Edge, Node, Triple, concept_name, plain
from hopscope.core.language.words import NEGATION, QUESTION_WORDS, Word, split_words

_SENSE = re.compile(r"-\d{2,3}$")
_MIN_SHARED_STEM = 4
_ENDING = re.compile(r"(ing|ion|ness|er|or|est|ves)s?$")
# Concepts that AMR writes with another word than the sentence does.
_SAID_AS = {
    "amr_unknown": QUESTION_WORDS,
    "possible": ("can", "could", "might", "may", "can't", "couldn't"),
    "obligate": ("must",),
    "recommend": ("should",),
    "contrast": ("but",),
    "cause": ("because", "so"),
    "person": ("people",),
}


def bare_concept(node_id: str) -> str:
    """An AMR node's name as ConceptNet would write it. Only a trailing sense number is cut.

    >>> bare_concept("give-up-07#2"), bare_concept("date-entity")
    ('give_up', 'date_entity')
    """
    return concept_name(_SENSE.sub("", plain(node_id)).replace("-", " ")) or plain(node_id)


def amr_graph(penman_text: str, sentence: str) -> tuple[list[Node], list[Edge]]:
    """Nodes and edges in PENMAN's order. Constants become nodes; a name's parts become one."""
    return aligned_tree(read_penman(penman_text), sentence)[:2]


def aligned_tree(tree: penman.Tree, sentence: str) -> tuple[list[Node], list[Edge], dict[str, str]]:
    """The nodes, the edges, and the id of each variable's node."""
    branches = dict(tree.nodes())
    nodes: list[Node] = []
    edges: dict[Triple, Edge] = {}
    ids: dict[str, str] = {}
    uses: Counter[str] = Counter()

    def add_node(label: str) -> str:
        label = concept_name(label.strip('"').replace("#", "").replace(",", " ")) or "?"
        uses[label] += 1
        node_id = label if uses[label] == 1 else f"{label}#{uses[label]}"
        nodes.append(Node(node_id, "frame" if _SENSE.search(label) else "amr", "question"))
        return node_id

    def node_for(target: str) -> str:
        if target not in branches:
            return add_node(target)
        if target not in ids:
            parts = name_parts(target)
            ids[target] = add_node(" ".join(parts) if parts else dict(branches[target])["/"])
        return ids[target]

    def name_parts(variable: str) -> list[str]:
        (_, concept), *rest = branches[variable]
        is_name = concept == "name" and all(r.startswith(":op") and str(t).startswith('"') for r, t in rest)
        return [part.strip('"') for _, part in rest] if is_name else []

    def visit(variable: str) -> None:
        for role, child in [] if name_parts(variable) else branches[variable]:
            if role in ("/", ":wiki"):
                continue
            inverted = amr_model.model.is_role_inverted(role)
            ends = node_for(variable), node_for(child if isinstance(child, str) else child[0])
            start, end = ends[::-1] if inverted else ends
            triple = Triple(start, role[1:-3] if inverted else role[1:], end)
            edges.setdefault(triple, Edge(triple, start, end, "amr", inverted=inverted))
            if not isinstance(child, str):
                visit(child[0])

    node_for(tree.node[0])
    visit(tree.node[0])
    _align(nodes, sentence)
    return nodes, list(edges.values()), ids


def _align(nodes: list[Node], sentence: str) -> None:
    """Exact matches claim their words first, then matches by stem: `decide` for "decision"."""
    words = split_words(sentence)
    negations = [match.span() for match in NEGATION.finditer(sentence)]
    free = set(words)
    for matches in (_is_same_word, _shares_stem, _is_derived):
        for node in nodes:
            if node.spans:
                continue
            concept = bare_concept(node.id)
            if concept == "-" and negations:
                node.spans = (negations.pop(0),)
            parts = [concept] if concept in _SAID_AS else concept.split("_")
            claimed: list[Word] = []
            for part in parts:
                # Later parts of `give-up` or of a name follow the first.
                after = claimed[-1].end if claimed else 0
                word = next((w for w in words if w in free and w.start >= after and matches(part, w)), None)
                if word is None:
                    break
                claimed.append(word)
            free -= set(claimed)
            node.spans += tuple((word.start, word.end) for word in claimed)


def _is_same_word(part: str, word: Word) -> bool:
    return part in (word.text, word.lemma) or word.text in _SAID_AS.get(part, ())


def _shares_stem(part: str, word: Word) -> bool:
    shared = sum(takewhile(bool, map(str.__eq__, part, word.text)))
    return shared >= _MIN_SHARED_STEM and shared >= min(len(part), len(word.lemma)) - 2


def _is_derived(part: str, word: Word) -> bool:
    """A stem too short for `_shares_stem`, with a regular ending.

    >>> [_is_derived(part, split_words(text)[0]) for part, text in (("live", "living"), ("run", "runners"))]
    [True, True]
    """
    stem = _ENDING.sub("", word.text)
    spellings = (stem, stem + "e", stem + "f", stem[:-1] if stem[-2:] == stem[-1:] * 2 else stem)
    return len(part) > 2 and stem != word.text and part in spellings
