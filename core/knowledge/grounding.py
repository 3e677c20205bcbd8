"""Find the ConceptNet concepts that a text names, as words, lemmas or phrases.

"He was reading a book" names `reading`, `read`, `book`, `reading_book` and `read_book`. A concept
that several choices link to is also found with other endings or words between: "eating too much
dinner" names `eating_dinner`.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hopscope.core.contract import Graph, Question, concept_name
from hopscope.core.knowledge.store import Store
from hopscope.core.language.words import ARTICLES, STOP_WORDS, Word, is_known, lemma, split_words

MAX_PHRASE_WORDS = 4
LINKS_FOR_A_LOOSE_MATCH = 3


class Mention(NamedTuple):
    start: int
    end: int
    concept: str


@dataclass
class Grounding:
    mentions: list[Mention]
    choices: dict[str, list[str]]
    """Each choice's concepts, the one closest to its whole text first."""
    focus: str | None
    """The mention that links to most choices; of equals, the rarest."""


def ground(question: Question, store: Store) -> Grounding:
    choices = {choice.label: ground_choice(choice.text, store) for choice in question.choices}
    words = split_words(question.text)
    mentions = _known(_phrases(words), store)
    links = store.links(store.ids(list({named[0] for named in choices.values() if named})))
    # A choice's links are sorted by neighbour, so parallel ones stand together.
    is_first = np.ones(len(links.owner), bool)
    is_first[1:] = (links.neighbour[1:] != links.neighbour[:-1]) | (links.owner[1:] != links.owner[:-1])
    linked = np.sort(links.neighbour[is_first])
    gap = LINKS_FOR_A_LOOSE_MATCH - 1
    shared = set(store.names(linked[gap:][linked[gap:] == linked[:-gap]])) - {m.concept for m in mentions}
    mentions += _loose_mentions(sorted(shared), words)

    ids = store.ids([mention.concept for mention in mentions])
    counts = linked.searchsorted(ids, "right") - linked.searchsorted(ids)
    focus = mentions[np.lexsort((store.degrees(ids), -counts))[0]].concept if counts.any() else None
    return Grounding(mentions, choices, focus)


def named_concepts(text: str, store: Store) -> list[Mention]:
    """The mentions that follow from the text alone, whatever the choices link to."""
    return _known(_phrases(split_words(text)), store)


def _loose_mentions(concepts: list[str], words: list[Word]) -> list[Mention]:
    by_lemma = {form: word for word in reversed(words) for form in (word.text, word.lemma)}
    mentions = []
    for concept in concepts:
        parts = [part for part in concept.split("_") if part not in STOP_WORDS]
        found = [word for part in parts if (word := by_lemma.get(part) or by_lemma.get(lemma(part)))]
        if found and len(found) == len(parts):
            mentions.append(Mention(min(w.start for w in found), max(w.end for w in found), concept))
    return mentions


def ground_choice(text: str, store: Store) -> list[str]:
    """A choice is its whole text, even if that is a stop word, and then its parts, longest first."""
    return _concepts(_choice_phrases(text, split_words(text)), store)


def ground_more(graph: Graph, question: Question, concepts: Collection[str]) -> None:
    """Find these concepts too in the question and its choices, as if the store held them."""
    phrases = _phrases(_with_new_singulars(question.text))
    graph.mentions += [m for m in phrases if m.concept in concepts and m not in graph.mentions]
    for choice in question.choices:
        known = graph.concepts.get(choice.label, [])
        phrases = _choice_phrases(choice.text, _with_new_singulars(choice.text))
        named = [m.concept for m in phrases if m.concept in (*concepts, *known)]
        if set(named) - set(known):
            graph.concepts[choice.label] = list(dict.fromkeys(named + known))


def _with_new_singulars(text: str) -> list[Word]:
    """The dictionary has no lemma for a word that it lacks, such as "florns"."""
    return [w if is_known(w.text) else w._replace(lemma=w.text.removesuffix("s")) for w in split_words(text)]


def _choice_phrases(text: str, words: list[Word]) -> list[Mention]:
    return _wholes(text, words) + sorted(_phrases(words), key=lambda mention: -mention.concept.count("_"))


def whole_concepts(text: str, store: Store) -> list[str]:
    """The concepts that stand for the whole of a text, its exact wording first."""
    return _concepts(_wholes(text, split_words(text)), store)


def _wholes(text: str, words: list[Word]) -> list[Mention]:
    content = [word for word in words if word.text not in ARTICLES] or words
    return [
        Mention(0, len(text), name)
        for name in (concept_name(text), *(_spellings(content) if content else ()))
    ]


def _concepts(mentions: list[Mention], store: Store) -> list[str]:
    return list(dict.fromkeys(mention.concept for mention in _known(mentions, store)))


def _phrases(words: list[Word]) -> list[Mention]:
    # ConceptNet writes its phrases without articles.
    words = [word for word in words if word.text not in ARTICLES]
    phrases = []
    for first, opening in enumerate(words):
        has_content = False
        for last, closing in enumerate(words[first : first + MAX_PHRASE_WORDS], first):
            has_content = has_content or closing.text not in STOP_WORDS
            names = _spellings(words[first : last + 1]) if has_content else ()
            phrases += [Mention(opening.start, closing.end, name) for name in names if name not in STOP_WORDS]
    return phrases


def _spellings(span: list[Word]) -> list[str]:
    texts, lemmas = [word.text for word in span], [word.lemma for word in span]
    if texts == lemmas:
        return ["_".join(texts)]
    forms = (texts, texts[:-1] + lemmas[-1:], lemmas[:1] + texts[1:], lemmas)
    return list(dict.fromkeys("_".join(form) for form in forms))


def _known(mentions: list[Mention], store: Store) -> list[Mention]:
    ids = store.ids([mention.concept for mention in mentions]).tolist()
    return [mention for mention, found in zip(mentions, ids, strict=True) if found >= 0]
