"""How often parses hold what a question's graph must, where there is no gold graph to compare with.

>>> asked = Question("1", "Where do sea otters live?", Question.ask("?", "ab").choices, concept="sea otter")
>>> soundness([asked], ["(l / live-01 :ARG0 (o / otter))"])
{'valid': (1, 1), 'wh-question has amr-unknown': (0, 1), 'has the head word of its concept': (1, 1)}
"""

from collections.abc import Sequence
from itertools import takewhile

from hopscope.core.amr.graph import amr_graph, bare_concept
from hopscope.core.contract import Node, Question, plain
from hopscope.core.language.sentences import split_sentences
from hopscope.core.language.words import QUESTION_WORDS, Word, split_words

_PREPOSITIONS = frozenset({"of", "to", "in", "on", "for", "with", "at", "from", "into", "about"})


def soundness(questions: Sequence[Question], graphs: Sequence[str]) -> dict[str, tuple[int, int]]:
    """For each check, the questions that pass it and the questions that it applies to."""
    parsed = [(q, amr_graph(graph, q.text)[0]) for q, graph in zip(questions, graphs, strict=True)]
    marks = {
        "valid": [not _has(nodes, "amr_empty") for _, nodes in parsed],
        "wh-question has amr-unknown": [_has(nodes, "amr_unknown") for q, nodes in parsed if is_wh(q.text)],
        "has the head word of its concept": [has_head_word(q, nodes) for q, nodes in parsed if q.concept],
    }
    return {name: (sum(passed), len(passed)) for name, passed in marks.items()}


def is_wh(text: str) -> bool:
    """A question word stands in the last sentence."""
    return any(word.text in QUESTION_WORDS for word in split_words(split_sentences(text)[-1]))


def head_word(concept: str) -> Word:
    """The last word before any preposition.

    >>> head_word("revolving_door").text, head_word("piece of paper").text
    ('door', 'piece')
    """
    first, *rest = split_words(plain(concept)) or [Word(concept, concept, 0, 0)]
    return [first, *takewhile(lambda word: word.text not in _PREPOSITIONS, rest)][-1]


def has_head_word(question: Question, nodes: Sequence[Node]) -> bool:
    """A node is named by the word or its lemma, or is aligned to it, as `decide-01` is to "decision"."""
    head = head_word(question.concept or "")
    forms = {head.text, head.lemma}
    places = {
        (word.start, word.end) for word in split_words(question.text) if forms & {word.text, word.lemma}
    }
    return any(forms & set(bare_concept(node.id).split("_")) or places & set(node.spans) for node in nodes)


def _has(nodes: Sequence[Node], concept: str) -> bool:
    return any(bare_concept(node.id) == concept for node in nodes)
