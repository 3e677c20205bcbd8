"""HotpotQA's official measures.

>>> normalise("The Cat.")
'cat'
>>> score("a grey cat", {("Cats", 0)}, "The Cat.", {("Cats", 0), ("Pets", 2)})["joint_f1"]
0.5
"""

import re
import string
from collections.abc import Set

from hopscope.core.measures.overlap import Overlap, overlap

Fact = tuple[str, int]
"""A paragraph's title, and a sentence's place in it from 0."""
_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ALL_OR_NOTHING = {"yes", "no", "noanswer"}


def normalise(answer: str) -> str:
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", answer.lower().translate(_PUNCTUATION)).split())


def score(answer: str, support: Set[Fact], gold_answer: str, gold_support: Set[Fact]) -> dict[str, float]:
    ours, gold = normalise(answer), normalise(gold_answer)
    words = overlap(ours.split(), gold.split())
    if ours != gold and {ours, gold} & _ALL_OR_NOTHING:
        words = Overlap(0.0, 0.0)
    facts = overlap(support, gold_support)
    return {
        "answer_em": float(ours == gold),
        "answer_f1": words.f1,
        "support_em": float(support == gold_support),
        "support_f1": facts.f1,
        "joint_em": float(ours == gold and support == gold_support),
        "joint_f1": Overlap(words.precision * facts.precision, words.recall * facts.recall).f1,
    }
