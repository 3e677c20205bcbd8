"""Put back what the parser left out of a sentence's graph: the thing asked for, and dropped words.

>>> restore_omissions("(b / buy-01 :ARG0 (y / you))", "Where do you buy tickets?")
'(b / buy-01 :ARG0 (y / you) :location (x1 / amr-unknown) :ARG1 (x2 / ticket))'
"""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

import penman

from hopscope.core.amr.graph import aligned_tree, bare_concept
from hopscope.core.amr.notation import EMPTY
from hopscope.core.language.words import STOP_WORDS, Word, split_words

_ASKED_ROLES = {"where": ":location", "why": ":cause", "how": ":manner"}
_ASKING_WORDS = {"what", "which", "who", *_ASKED_ROLES}
_PLACE_WORDS = {"in", "at", "on"}
_DETERMINERS = {"a", "an", "the", "my", "your", "his", "her", "its", "our", "their", "some", "no"}
# Concepts that AMR adds of its own accord, and that so stand for no word.
_STRUCTURAL = re.compile(
    r".*-(91|quantity|entity)|amr-unknown|multi-sentence|person|thing|and|you"
    r"|(cause|contrast|possible|obligate)-01"
)
# Numbers, and the words that the training corpora's own graphs most often do without.
_UNSAID = """
    two three four five six seven eight nine ten twenty thirty forty fifty hundred thousand million first
    second third twice half be have do make take come become bring happen time order fact people many every
    yes like well long please last even along toward towards across around away back since yet despite unless
    place way due via matter
"""
_NEVER_RESTORED = STOP_WORDS.union(_UNSAID.split())


class _Draft:
    def __init__(self, graph: str, sentence: str) -> None:
        self.tree, self.words = penman.parse(graph), split_words(sentence)
        nodes, _, ids = aligned_tree(self.tree, sentence)
        self.branches: dict[str, list[Any]] = dict(self.tree.nodes())
        variables = {node_id: variable for variable, node_id in ids.items()}
        self.variable_at = {start: variables.get(node.id) for node in nodes for start, _ in node.spans}
        """By the start of each aligned word; None for a constant's."""
        self.parts = {part for node in nodes for part in bare_concept(node.id).split("_")}
        self.unaligned = [variables[node.id] for node in nodes if not node.spans and node.id in variables]

    def concept(self, variable: str) -> str:
        return str(self.branches[variable][0][1])

    def nearest(self, places: range) -> str | None:
        """The first of these words to have a node that can take a child."""
        variables = (self.variable_at.get(self.words[place].start) for place in places)
        return next((v for v in variables if v and self.concept(v) not in ("name", "amr-unknown")), None)

    def following(self, place: int) -> str | None:
        """The node of the very next word, unless that is a stop word."""
        is_content = any(word.text not in STOP_WORDS for word in self.words[place + 1 : place + 2])
        return self.nearest(range(place + 1, place + 2)) if is_content else None

    def free_role(self, variable: str) -> str | None:
        """A frame's first object role that is not filled."""
        taken = {role for role, _ in self.branches[variable]} | {
            role.removesuffix("-of")
            for branches in self.branches.values()
            for role, child in branches
            if role.endswith("-of") and variable in (child, child[0])
        }
        is_frame = re.search(r"-\d+$", self.concept(variable))
        return next((role for role in (":ARG1", ":ARG2") if is_frame and role not in taken), None)

    def attach(self, parent: str, role: str, concept: str, word: Word) -> None:
        variable = next(f"x{n}" for n in range(1, len(self.branches) + 2) if f"x{n}" not in self.branches)
        self.branches[variable], self.variable_at[word.start] = [("/", concept)], variable
        self.branches[parent].append((role, (variable, self.branches[variable])))


@lru_cache(maxsize=4096)
def restore_omissions(graph: str, sentence: str) -> str:
    if graph == EMPTY:
        return graph
    draft = _Draft(graph, sentence)
    if sentence.endswith("?") and "amr-unknown" not in graph:
        _restore_unknown(draft)
    dropped = [word for word in draft.words if _is_dropped(word, draft)]
    # A node that no word explains may be a missing word in other terms, as `die-01` is "death".
    for concept in map(draft.concept, draft.unaligned):
        if dropped and not _STRUCTURAL.fullmatch(concept):
            dropped.remove(max(dropped, key=lambda word: SequenceMatcher(None, concept, word.lemma).ratio()))
    for word in dropped:
        if word.lemma not in draft.parts:
            _restore_word(draft.words.index(word), draft)
    return str(penman.format(draft.tree, indent=None))


def _restore_unknown(draft: _Draft) -> None:
    places = [place for place, word in enumerate(draft.words) if word.text in _ASKING_WORDS]
    if not places:
        return
    place = 0 if places[0] == 0 else places[-1]
    word, root = draft.words[place], draft.tree.node[0]
    governor = draft.nearest(range(place - 1, -1, -1)) if place > len(draft.words) / 2 else None
    governor = governor or root
    following = draft.following(place)
    placeholders = [v for v in draft.unaligned if draft.branches[v] == [("/", "thing")]]
    if word.text in _ASKED_ROLES:
        draft.attach(governor, _ASKED_ROLES[word.text], "amr-unknown", word)
    elif following and not draft.free_role(following):
        draft.attach(following, ":mod", "amr-unknown", word)
    elif placeholders:
        draft.branches[placeholders[-1]][0] = ("/", "amr-unknown")
    else:
        draft.attach(governor, draft.free_role(governor) or ":domain", "amr-unknown", word)


def _is_dropped(word: Word, draft: _Draft) -> bool:
    forms = {word.text, word.lemma}
    is_content = word.lemma.isascii() and word.lemma.isalpha() and not forms & _NEVER_RESTORED
    return (
        is_content and len(word.text) > 2 and word.start not in draft.variable_at and not forms & draft.parts
    )


def _restore_word(place: int, draft: _Draft) -> None:
    """A word modifies the node right after it, or else belongs to the nearest one before it."""
    word = draft.words[place]
    before = [word.text for word in draft.words[:place] if word.text not in _DETERMINERS]
    following = draft.following(place)
    governor = draft.nearest(range(place - 1, -1, -1)) or draft.tree.node[0]
    if following:
        governor, role = following, ":mod"
    elif before and before[-1] in _PLACE_WORDS:
        role = ":location"
    else:
        role = draft.free_role(governor) or ":mod"
    draft.attach(governor, role, word.lemma, word)
    draft.parts.add(word.lemma)
