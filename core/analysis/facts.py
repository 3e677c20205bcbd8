"""What ConceptNet and the wording say of a question, whatever the model.

A *hard distractor* is a wrong choice that is tied to the question concept by the same relation,
in the same direction, as the gold answer.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from hopscope.core.contract import Question, Triple, concept_name
from hopscope.core.knowledge.grounding import ground, ground_choice, whole_concepts
from hopscope.core.knowledge.store import Store
from hopscope.core.language.words import NEGATION, QUESTION_WORDS, split_words
from hopscope.core.runtime.cache import Shelf

# A question word, then a negation within a few words and before any side clause.
_IN_THE_CLAUSE = r"( (?!(if|when|that|because|so|and)\b)\w+){0,5}? ?\w*"
_ASKED_NEGATION = re.compile(rf"\b(what|where|why|how|who|which)\b{_IN_THE_CLAUSE}({NEGATION.pattern})", re.I)


@dataclass
class Facts:
    concept: str | None
    """The question concept. Where the data names none, the mention that links to most choices."""
    degree: int
    is_grounded: bool
    links: dict[str, list[Triple]]
    """The direct triples between the concept and each choice."""
    gold_path: list[Triple]
    """A shortest way from the concept to the gold answer, of one or two edges; else empty."""
    distractors: dict[str, list[Triple]]
    """Each hard distractor's triples that mirror the gold's."""
    question_word: str
    negation: str | None
    negation_is_asked: bool
    """The negation is part of what is asked, as in "Where would you not want it?"."""


def full_key(question: Question) -> str:
    return json.dumps([question.model_input, question.labels, question.answer, question.concept])


def question_facts(questions: Sequence[Question], store: Store) -> list[Facts]:
    def compute(batch: Sequence[Question]) -> list[dict[str, object]]:
        return [asdict(_facts(question, store)) for question in batch]

    rows = Shelf("facts", store.version, __name__).get_json(
        questions, full_key, compute, "Finding hard distractors", 512
    )
    for row in rows:
        row["gold_path"] = [Triple(*triple) for triple in row["gold_path"]]
        for name in ("links", "distractors"):
            row[name] = {
                label: [Triple(*triple) for triple in triples] for label, triples in row[name].items()
            }
    return [Facts(**row) for row in rows]


def _facts(question: Question, store: Store) -> Facts:
    mentioned = list(dict.fromkeys(mention.concept for mention in ground(question, store).mentions))
    wholes = {choice.label: whole_concepts(choice.text, store) for choice in question.choices}
    if question.concept is None:
        wholes = {
            label: wholes[label] or parts for label, parts in _own_parts(question, mentioned, store).items()
        }

    def links_of(concept: str | None) -> dict[str, list[Triple]]:
        found = {
            label: ([e.triple for e in store.between(concept or "", n)] for n in names)
            for label, names in wholes.items()
        }
        return {label: next(filter(None, options), []) for label, options in found.items()}

    concept = concept_name(question.concept or "") or None
    if concept is None and mentioned:
        concept = max(mentioned, key=lambda name: (sum(map(bool, links_of(name).values())), len(name)))
    links = links_of(concept)
    gold = links.get(question.answer or "", [])
    ties = {(triple.relation, triple.head == concept) for triple in gold}
    gold_text = question.choice(question.answer).text.lower() if question.answer else None
    mirrored = {
        choice.label: [
            triple for triple in links[choice.label] if (triple.relation, triple.head == concept) in ties
        ]
        for choice in question.choices
        if choice.text.lower() != gold_text
    }
    distractors = {label: triples for label, triples in mirrored.items() if triples}
    # Of the gold's links, the one that the distractors mirror is the one that the question was made from.
    gold = sorted(
        gold, key=lambda t: -sum(t.relation == d.relation for ds in distractors.values() for d in ds)
    )
    negation = NEGATION.search(question.text)
    asking_clause = re.split(r"[.,;!]\s+", question.text)[-1]
    asked = [
        word.text
        for word in split_words(asking_clause) + split_words(question.text)
        if word.text in QUESTION_WORDS
    ]
    return Facts(
        concept=concept,
        degree=int(store.degrees(store.ids([concept or ""]))[0]),
        is_grounded=concept in mentioned,
        links=links,
        gold_path=gold[:1] or _two_hops(concept or "", wholes.get(question.answer or "", []), store),
        distractors=distractors,
        question_word=next((word for word in asked if word != "when"), "other"),
        negation=negation[0] if negation else None,
        negation_is_asked=bool(_ASKED_NEGATION.search(asking_clause)),
    )


def _own_parts(question: Question, mentioned: list[str], store: Store) -> dict[str, list[str]]:
    """What stands for a choice that is a phrase: its concepts that no other choice and no mention has."""
    parts = {choice.label: ground_choice(choice.text, store) for choice in question.choices}
    uses = Counter([*mentioned, *(name for names in parts.values() for name in names)])
    return {label: [name for name in names if uses[name] == 1] for label, names in parts.items()}


def _two_hops(concept: str, targets: list[str], store: Store) -> list[Triple]:
    ids = store.ids([concept, *targets])
    if ids.min() < 0 or not targets:
        return []
    near, far = store.links(ids[:1]), store.links(ids[1:])
    shared, first, second = np.intersect1d(near.neighbour, far.neighbour, return_indices=True)
    if not len(shared):
        return []
    rarest = np.argmin(store.degrees(shared))
    return [
        edge.triple
        for edge in store.edges(np.array([near.triple[first[rarest]], far.triple[second[rarest]]]))
    ]
