"""HotpotQA's official measures, and the reader's scores on questions with known answers."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from textwrap import wrap

import numpy as np

from hopscope.core.contract.errors import InputError
from hopscope.core.measures.overlap import Overlap, overlap
from hopscope.core.measures.statistics import Estimate, mean_estimate
from hopscope.core.systems.srlgrn.answers import Answer, answer_all
from hopscope.core.systems.srlgrn.cached_model import Reader
from hopscope.core.systems.srlgrn.data import HASH_LENGTH, id_hash
from hopscope.core.systems.srlgrn.names import normalise
from hopscope.core.systems.srlgrn.problems import Fact, Problem

_ALL_OR_NOTHING = {"yes", "no", "noanswer"}


def score(answer: str, support: Set[Fact], gold_answer: str, gold_support: Set[Fact]) -> dict[str, float]:
    """
    >>> score("a grey cat", {("Cats", 0)}, "The Cat.", {("Cats", 0), ("Pets", 2)})["joint_f1"]
    0.5
    """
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


@dataclass
class Evaluation:
    answers: dict[str, Answer]
    scores: dict[str, dict[str, float]]
    """By question, the official measures and whether the gold paragraphs were the ones chosen."""
    skipped: int
    """The questions left out because the checkpoint was trained on them."""

    @property
    def means(self) -> dict[str, Estimate]:
        rows = list(self.scores.values())
        return {name: mean_estimate(np.array([row[name] for row in rows])) for name in rows[0]}


def evaluate_reader(reader: Reader, problems: Sequence[Problem]) -> Evaluation:
    seen = set(wrap(reader.trained_on, HASH_LENGTH))
    unseen = [problem for problem in problems if id_hash(problem) not in seen]
    if not unseen:
        raise InputError("the model was trained on all of these questions")
    if unknown := [problem.id for problem in unseen if problem.answer is None]:
        raise InputError(f"the question {unknown[0]} has no answer to score against")
    answers, scores = answer_all(reader, unseen), {}
    for problem, found in zip(unseen, answers, strict=True):
        scores[problem.id] = score(found.answer, set(found.facts), problem.answer or "", problem.support)
        scores[problem.id]["paragraphs_em"] = float(set(found.paragraphs) == {t for t, _ in problem.support})
    return Evaluation(dict(zip(scores, answers, strict=True)), scores, len(problems) - len(unseen))
