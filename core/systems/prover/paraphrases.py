"""NatLang's human paraphrases, as labelled sentences for the reader."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import read_text
from hopscope.core.systems.prover import lexicon
from hopscope.core.systems.prover.clauses import Clause, TaggedSentence
from hopscope.core.systems.prover.tokens import stem, tokenise

_ATTRIBUTE = re.compile(r'\("(\w+)" "is" "(\w+)" "\+"\)')
_KNOWN = (*lexicon.FUNCTION_WORDS, *lexicon.ADJECTIVES, *lexicon.NOUNS, *lexicon.VERBS, *lexicon.NAMES)
COMMON = 4
"""How many paraphrases must use a word for it to join the vocabulary."""


class Paraphrase(NamedTuple):
    theory: str
    template: str
    text: str
    names: list[str]
    """Of the facts, or the rule, that it states."""
    form: str


def read_paraphrases(path: Path) -> Iterator[Paraphrase]:
    for number, line in enumerate(read_text(path).split("\n")[1:], 2):
        if line.strip():
            if len(cells := line.split("\t")) != 8:
                raise InputError(f"{path.name}, line {number}: expected 8 cells with tabs between them")
            yield Paraphrase(re.sub(r"\D", "", cells[0]), cells[2], cells[4], cells[6].split(), cells[7])


def labelled(path: Path) -> list[TaggedSentence]:
    """Each wording once. One that does not spell out all of its names and attributes is left out."""
    readings = []
    for paraphrase in {one.template: one for one in read_paraphrases(path)}.values():
        words, stated = tokenise(paraphrase.text), _ATTRIBUTE.findall(paraphrase.form.lower())
        conditions = len(stated) - 1 if "->" in paraphrase.form else 0
        clauses = {}
        for place, (subject, attribute) in enumerate(stated):
            if attribute not in words or not (conditions or subject in words):
                break
            anchor, name = words.index(attribute), () if conditions else (words.index(subject),)
            clauses[anchor] = Clause(anchor, place < conditions, False, name, (anchor,))
        if stated and len(clauses) == len(stated):
            readings.append(TaggedSentence(tuple(words), tuple(sorted(clauses.values()))))
    return readings


def vocabulary(paraphrases: Sequence[TaggedSentence]) -> list[str]:
    """The generator's words, and those common in the paraphrases."""
    counts = Counter(word for reading in paraphrases for word in set(reading.words))
    common = sorted(word for word, count in counts.items() if count >= COMMON)
    return sorted({stem(word): word for word in (*common, *_KNOWN)}.values())


def recast(reading: TaggedSentence, draw: random.Random) -> TaggedSentence:
    """The same wording about other names and attributes, with a few of its other words unknown."""
    words = [w if w in lexicon.FUNCTION_WORDS or draw.random() < 0.93 else "unheard" for w in reading.words]
    others = draw.choice([[], lexicon.ADJECTIVES, [*lexicon.ADJECTIVES[::4], *["unheard"] * 30]])
    for clause in reading.clauses:
        words[clause.anchor] = draw.choice(others or [reading.words[clause.anchor]])
    for place in {place for clause in reading.clauses for place in clause.subject}:
        words[place] = draw.choice([draw.choice(lexicon.NAMES), "unheard"])
    return reading._replace(words=tuple(words))
