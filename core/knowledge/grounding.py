"""Find the ConceptNet concepts that a text names, as words, lemmas or phrases.

"He was reading a book" names `reading`, `read`, `book`, `reading_book` and `read_book`.
"""

from dataclasses import dataclass
from typing import NamedTuple

from hopscope.core.contract import Question, concept_name
from hopscope.core.knowledge.store import Store
from hopscope.core.words import ARTICLES, STOP_WORDS, Word, split_words

MAX_PHRASE_WORDS = 4


class Mention(NamedTuple):
    start: int
    end: int
    concept: str


@dataclass
class Grounding:
    mentions: list[Mention]
    choices: dict[str, list[str]]
    """Each choice's concepts, the one closest to its whole text first."""


def ground(question: Question, store: Store) -> Grounding:
    choices = {choice.label: ground_choice(choice.text, store) for choice in question.choices}
    return Grounding(find_mentions(question.text, store), choices)


def find_mentions(text: str, store: Store) -> list[Mention]:
    return _known(_phrases(split_words(text)), store)


def ground_choice(text: str, store: Store) -> list[str]:
    """A choice is its whole text, even if that is a stop word, and then its parts, longest first."""
    words = split_words(text)
    parts = sorted(_phrases(words), key=lambda mention: -mention.concept.count("_"))
    return _concepts(_wholes(text, words) + parts, store)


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
