"""Perplexity, BLEU-2 and the novelty measures, as the paper's code defines them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from hopscope.core.systems.comet.completions import GREEDY, Prompt
from hopscope.core.systems.comet.facts import NONE, Fact
from hopscope.core.systems.comet.novelty import Seen

if TYPE_CHECKING:
    from hopscope.core.systems.comet.cached_model import Comet

_SMOOTHING = 0.1


@dataclass
class Evaluation:
    n: int
    perplexity: float
    perplexity_without_none: float | None
    bleu2: float | None
    """From 0 to 100. None where every prompt was skipped."""
    prompts: int
    new_triples: float
    new_objects: float
    new_distinct_objects: float
    """The paper's N/T sro, N/T o and N/U o, from 0 to 1."""


def perplexity(token_scores: Iterable[Sequence[float]]) -> float:
    return math.exp(-fmean(score for scores in token_scores for score in scores))


def bleu2(text: str, references: Sequence[str]) -> float:
    """Sentence BLEU with NLTK's first smoothing method.

    >>> bleu2("to go home", ["to go home", "to rest"]), round(bleu2("happy", ["happy"]), 3)
    (1.0, 0.316)
    """
    words, others = text.split(), [reference.split() for reference in references]
    product = 1.0
    for size in (1, 2):
        allowed: Counter[tuple[str, ...]] = Counter()
        for other in others:
            allowed |= _grams(other, size)
        matches = (_grams(words, size) & allowed).total()
        if size == 1 and not matches:
            return 0.0
        product *= (matches or _SMOOTHING) / max(len(words) - size + 1, 1)
    closest = min(map(len, others), key=lambda length: (abs(length - len(words)), length))
    return min(1.0, math.exp(1 - closest / len(words))) * math.sqrt(product)


def _grams(words: list[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[start : start + size]) for start in range(len(words) - size + 1))


def mean_bleu2(written: Sequence[Fact], references: dict[Prompt, list[str]]) -> float | None:
    """Within each relation, then across them. Prompts with over a third of "none" answers are skipped."""
    by_relation = defaultdict(list)
    for fact in written:
        wanted = references[Prompt(fact.subject, fact.relation)]
        if 3 * wanted.count(NONE) <= len(wanted):
            by_relation[fact.relation].append(bleu2(fact.object, wanted))
    return 100 * fmean(map(fmean, by_relation.values())) if by_relation else None


def novelty_shares(written: Sequence[Fact], seen: Seen) -> tuple[float, float, float]:
    kinds = list(map(seen.novelty, written))
    by_object = {fact.object: kind == "new phrase" for fact, kind in zip(written, kinds, strict=True)}
    return (
        1 - kinds.count("known") / len(kinds),
        kinds.count("new phrase") / len(kinds),
        fmean(by_object.values()),
    )


def evaluate_comet(comet: "Comet", facts: Sequence[Fact]) -> Evaluation:
    """BLEU-2 and novelty are of one greedy object for each distinct subject and relation."""
    scores, references = comet.token_scores(facts), defaultdict(list)
    for fact in facts:
        references[Prompt(fact.subject, fact.relation)].append(fact.object)
    written = [
        Fact(*prompt, found[0].text if found else "")
        for prompt, found in zip(references, comet.complete(list(references), GREEDY), strict=True)
    ]
    answered = [row for fact, row in zip(facts, scores, strict=True) if fact.object != NONE]
    return Evaluation(
        len(facts),
        perplexity(scores),
        perplexity(answered) if answered else None,
        mean_bleu2(written, references),
        len(written),
        *novelty_shares(written, comet.seen),
    )
