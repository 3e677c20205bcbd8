"""Questions made from a store's facts and its schema's forms, to teach a model and to probe it."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import LABELS, Edits, Question, Triple, concept_name, plain
from hopscope.core.knowledge.forms import in_split, read_forms
from hopscope.core.knowledge.grounding import ground_choice
from hopscope.core.knowledge.schema import Relation
from hopscope.core.knowledge.store import Store
from hopscope.core.language.masking import is_offensive
from hopscope.core.language.words import STOP_WORDS, is_known, lemma, split_words

Kind = Literal["planted", "relation", "two-hop", "which-thing", "everyday", "inherited"]
GENERAL_FORMS = read_forms("general")
_SLOT = re.compile(r"\{(a )?(head|tail)\}")
_SOUNDS = (
    "b bl br d dr f fl g gl gr j k kr l m n p pl pr qu r s sk sn sp t tr v w z",
    "a e i o u oo ee",
    "b ck ff g lk m mp n nd nk p rb rn sk t v x zz bble dget mmer nto lix",
)
_FAMILIAR, _HUB, _ENOUGH_FACTS, _MAX_WORDS = 10, 1000, 200, 3
"""A concept with fewer links is obscure, and of one with more, nearly anything is true."""
_TRIES = 20


class Asked(NamedTuple):
    relation: str
    gives_head: bool
    """The question names the head, and the tail is the answer."""

    def fact(self, subject: str, answer: str) -> Triple:
        head, tail = (subject, answer) if self.gives_head else (answer, subject)
        return Triple(head, self.relation, tail)


@dataclass(frozen=True)
class Generated:
    question: Question
    """Its `concept` is the thing asked about."""
    edits: Edits
    asked: Asked
    stranger: str
    """A concept that has nothing to do with the question."""

    def fact(self, label: str, subject: str | None = None) -> Triple:
        """The fact that would make this choice the answer; or the same fact about another subject."""
        answer = concept_name(self.question.choice(label).text)
        return self.asked.fact(subject or str(self.question.concept), answer)


def content_words(text: str) -> frozenset[str]:
    words = split_words(plain(text))
    return frozenset([word.lemma for word in words if word.text not in STOP_WORDS] or [text.lower()])


class Reserved:
    """The questions that are reported or tuned on. No other may pair what one names with its choice."""

    def __init__(self, questions: Iterable[Question] = ()) -> None:
        self._named: dict[frozenset[str], list[frozenset[str]]] = defaultdict(list)
        for question in questions:
            named = content_words(f"{question.text} {question.concept or ''}")
            for choice in question.choices:
                self._named[content_words(choice.text)].append(named)

    def pairs(self, first: str, second: str) -> bool:
        one, other = content_words(first), content_words(second)
        return any(a <= named for a, b in ((one, other), (other, one)) for named in self._named.get(b, ()))


class Generator:
    def __init__(
        self, store: Store, seed: int = 0, held_out: bool = False, reserved: Reserved | None = None
    ) -> None:
        """`held_out` takes the forms that no model is trained on."""
        self.store, self.reserved = store, reserved or Reserved()
        self._seed, self._random = f"{seed} {held_out}", random.Random()
        self._general = {name: in_split(forms, held_out) for name, forms in GENERAL_FORMS.items()}
        used = np.unique(store.arrays["triples"])
        relations = [relation for relation in store.schema.relations if not relation.dictionary]
        self._facts = {r.name: facts for r in relations if len(facts := self._familiar_facts(r, used))}
        self._all_facts = np.concatenate([np.empty(0, int), *self._facts.values()])
        self._relations = relations
        self._bridge = next((relation.name for relation in relations if relation.inherits), None)
        # A graph with no facts to ask about can still be given some.
        forms = [(r.name, form) for r in relations for form in self._forms_of(r, held_out)]
        self._forms = [pair for pair in forms if pair[0] in self._facts] or forms

    def generate(self, kind: Kind, count: int, sizes: Sequence[int] = (4,)) -> list[Generated]:
        """Each has one of these numbers of choices. Fewer come back if the graph has too little to ask."""
        self._random.seed(f"{self._seed} {kind}")
        # Only a thing inherits, or stands beside another.
        needs_thing = kind in ("two-hop", "which-thing", "inherited")
        forms = [pair for pair in self._forms if "{a " in pair[1] or not needs_thing]
        made: dict[object, Generated] = {}
        for _ in range(count * _TRIES if forms else 0):
            name = f"{kind}-{len(made) + 1}"
            if one := self._make(name, kind, *self._random.choice(forms), self._random.choice(sizes)):
                made.setdefault(one.question.key(), one)
            if len(made) == count:
                break
        return list(made.values())

    def _make(self, name: str, kind: Kind, relation: str, form: str, size: int) -> Generated | None:
        asked, draw = Asked(relation, "head}" in form), self._random
        is_true = kind in ("everyday", "inherited")
        if not is_true:
            subject, answer = self._concept(asked, 0.6), self._answer(asked)
        elif known := self._true_pair(asked, kind == "inherited"):
            subject, answer = known
        else:
            return None
        other, stranger, middle, other_middle = (self._concept(asked, 0.6) for _ in range(4))
        wrong = [self._answer(asked, is_true) for _ in range(size - 1)]
        choices, named = [answer, *wrong], [subject, other] if kind == "which-thing" else [subject]

        facts, phrase = [asked.fact(subject, answer)], ""
        if kind == "everyday":
            facts = []
        elif kind == "planted" and draw.random() < 0.5:
            facts += map(asked.fact, (other, middle), wrong)
        elif kind == "relation":
            if not (others := self._other_relations(relation)):
                return None
            facts += [self._decoy(asked, others).fact(subject, choice) for choice in wrong]
        elif kind == "two-hop":
            bridge = self._bridge or draw.choice(self._relations).name
            facts = [Triple(subject, bridge, middle), asked.fact(middle, answer)]
            facts += [Triple(other, bridge, other_middle), asked.fact(other_middle, wrong[0])]
            if not self._bridge:
                phrase = f"the thing that {plain(subject)} {self.store.schema.by_name[bridge].wording}"
        elif kind == "which-thing":
            facts.append(asked.fact(other, wrong[0]))
            form, phrase = self._beside(form, subject, other)

        concepts = [subject, other, stranger, middle, other_middle, *choices]
        words = [word for concept in concepts for word in content_words(concept)]
        text = self._typed(_SLOT.sub(lambda slot: phrase or self._phrase(subject, bool(slot[1])), form))
        # The rest are told apart by the added facts alone, so the store must not tie them to the question.
        strangers = list(wrong if is_true else choices)
        strangers += [c for c in (middle, other_middle, other) if any(c in fact for fact in facts)]
        if (
            len(set(words)) < len(words)
            or STOP_WORDS.intersection(concepts)
            or content_words(text) & {word for c in (*choices, stranger) for word in content_words(c)}
            or is_offensive(" ".join(concepts))
            or any(self.reserved.pairs(thing, choice) for thing in named for choice in choices)
            or any(self.could_answer(thing, [*strangers, stranger], relation) for thing in named)
            or self.could_answer(answer, wrong)
        ):
            return None
        draw.shuffle(choices)
        draw.shuffle(facts)
        question = Question.ask(text, list(map(plain, choices)))
        question = replace(question, id=name, answer=LABELS[choices.index(answer)], concept=subject)
        return Generated(question, Edits(add=facts), asked, stranger)

    def could_answer(self, subject: str, choices: Sequence[str], relation: str | None = None) -> bool:
        """Whether the store links one of them to the subject, or by this relation to a neighbour of it."""
        store, schema = self.store, self.store.schema
        near = store.links(store.ids(ground_choice(plain(subject), store))).neighbour
        ids = store.ids([name for c in choices if c != subject for name in ground_choice(plain(c), store)])
        group = schema.by_name[relation].group if relation else None
        alike = [schema.ids[other.name] for other in schema.relations if other.group == group]
        links = store.links(ids)
        onward = links.neighbour[np.isin(store.arrays["relations"][links.triple], alike)]
        return bool(np.isin(np.concatenate([ids, onward]), near).any())

    def _forms_of(self, relation: Relation, held_out: bool) -> list[str]:
        if relation.forms is not None:
            return in_split(relation.forms, held_out)
        return [form.replace("{wording}", relation.wording) for form in self._general["relation"]]

    def _familiar_facts(self, relation: Relation, used: Array) -> Array:
        arrays = self.store.arrays
        facts: Array = used[arrays["relations"][used] == self.store.schema.ids[relation.name]]
        degrees = np.array([self.store.degrees(arrays[end][facts]) for end in ("heads", "tails")])
        worth = degrees.min(0).clip(max=_FAMILIAR) * (degrees.max(0) <= _HUB)
        return facts[worth >= np.sort(worth)[-_ENOUGH_FACTS:][:1]] if len(facts) else facts

    def _ends(self, facts: Array, gives_head: bool) -> tuple[str, str]:
        """The subject and the answer of one of these facts."""
        head, _, tail = self.store.edges(facts[[self._random.randrange(len(facts))]])[0].triple
        return (head, tail) if gives_head else (tail, head)

    def _true_pair(self, asked: Asked, is_inherited: bool) -> tuple[str, str] | None:
        """Inherited, it is true of what the subject is a kind of, and the store does not say it."""
        if asked.relation not in self._facts:
            return None
        subject, answer = self._ends(self._facts[asked.relation], asked.gives_head)
        if not is_inherited:
            return subject, answer
        kinds = [head for head, tail in self._bridges(subject) if tail == subject]
        if not kinds:
            return None
        kind = self._random.choice(kinds[:_TRIES])
        # A word that is a kind of several things has several senses, and the fact may suit none but one.
        is_plain = sum(head == kind for head, _ in self._bridges(kind)) == 1
        return (kind, answer) if is_plain and not self.store.between(kind, answer) else None

    def _bridges(self, concept: str) -> list[tuple[str, str]]:
        triples = (edge.triple for edge in self.store.around(concept))
        return [(head, tail) for head, relation, tail in triples if relation == self._bridge]

    def _concept(self, asked: Asked, invented_share: float) -> str:
        """One that the relation might be asked of."""
        if self._random.random() >= invented_share and asked.relation in self._facts:
            concept = self._ends(self._facts[asked.relation], asked.gives_head)[0]
            if concept.count("_") < _MAX_WORDS:
                return concept
        while True:
            word = "".join(self._random.choice(sounds.split()) for sounds in _SOUNDS)
            if not is_known(word) and self.store.ids([word])[0] < 0:
                return word

    def _answer(self, asked: Asked, is_unrelated: bool = False) -> str:
        """All choices come from one pool, so that their wording gives nothing away."""
        if is_unrelated and len(self._all_facts) > _TRIES and self._random.random() < 0.5:
            return self._ends(self._all_facts, self._random.random() < 0.5)[0]
        facts = len(self._facts.get(asked.relation, ()))
        return self._concept(asked._replace(gives_head=not asked.gives_head), max(0.05, 1 - facts / _TRIES))

    def _other_relations(self, name: str) -> list[str]:
        group = self.store.schema.by_name[name].group
        return [relation.name for relation in self._relations if relation.group != group]

    def _decoy(self, asked: Asked, others: list[str]) -> Asked:
        """Mostly a relation that is asked about elsewhere, or never being asked would give it away."""
        elsewhere = self._random.choice(self._forms)[0]
        relation = elsewhere if elsewhere in others else self._random.choice(others)
        return Asked(relation, asked.gives_head == (self._random.random() < 0.8))

    def _beside(self, form: str, subject: str, other: str) -> tuple[str, str]:
        """The form, and any phrase to stand for its subject."""
        chosen = self._random.choice(self._general["beside"] + self._general["aside"])
        chosen = chosen.replace("{other}", plain(other)).replace("{thing}", plain(subject))
        return (_framed(chosen, form), "") if "{question}" in chosen else (form, chosen)

    def _phrase(self, concept: str, has_article: bool) -> str:
        words = plain(concept)
        is_singular = lemma(words.split()[-1]) == words.split()[-1]
        articles = ["the ", "", *["an " if words[0] in "aeiou" else "a "] * 3 * is_singular]
        return self._random.choice(articles) + words if has_article else words

    def _typed(self, text: str) -> str:
        """As people type: now and then inside other talk, in lower case, or with no final mark."""
        draw = self._random
        if draw.random() < 0.2:
            text = _framed(draw.choice(self._general["frame"]), text)
        text = text.lower() if draw.random() < 0.25 else text[0].upper() + text[1:]
        return text.rstrip("?.") if draw.random() < 0.25 else text


def _framed(frame: str, question: str) -> str:
    runs_on = re.search(r"[^.] \{question", frame) and not question.startswith("I ")
    return frame.replace(
        "{question}", (question[0].lower() if runs_on else question[0].upper()) + question[1:]
    )
