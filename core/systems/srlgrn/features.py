"""The frozen steps before the trained ones: relevance scores, and sentences with their roles."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np

from hopscope.core.roles.tagger import RoleTagger
from hopscope.core.systems.srlgrn.graph import QUESTION, Line
from hopscope.core.systems.srlgrn.inputs import fitting_sentences
from hopscope.core.systems.srlgrn.problems import Problem
from hopscope.core.systems.srlgrn.relevance import Relevance
from hopscope.core.systems.srlgrn.selector import Cues


class Preparer:
    def __init__(self, relevance: Relevance, tagger: RoleTagger) -> None:
        self.relevance, self.tagger, self.device = relevance, tagger, tagger.device

    @property
    def provenance(self) -> dict[str, str]:
        return {"ranker": self.relevance.shelf.version, "roles": self.tagger.shelf.version}

    def cues(self, problems: Sequence[Problem]) -> list[Cues]:
        scores = self.relevance.score(
            [(p.question, paragraph) for p in problems for paragraph in p.paragraphs]
        )
        groups = np.split(scores, list(accumulate(len(problem.paragraphs) for problem in problems))[:-1])
        return [Cues(p.question, p.paragraphs, group) for p, group in zip(problems, groups, strict=True)]

    def with_roles(self, groups: Sequence[Sequence[Line]]) -> list[list[Line]]:
        frames = iter(self.tagger.tag([line.text for group in groups for line in group]))
        return [[replace(line, frames=tuple(next(frames))) for line in group] for group in groups]


def fitted_lines(
    tokenizer: Any, problems: Sequence[Problem], chosen: Sequence[Sequence[int]]
) -> list[list[Line]]:
    """For each problem: its question, then the sentences to read from its chosen paragraphs."""
    return [
        [
            Line("", QUESTION, problem.question),
            *fitting_sentences(tokenizer, problem.question, [problem.paragraphs[p] for p in places]),
        ]
        for problem, places in zip(problems, chosen, strict=True)
    ]
