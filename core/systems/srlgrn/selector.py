"""Choose two paragraphs in two rounds. One small network scores both rounds.

In the second round the query is the question together with the first paragraph: what that paragraph
names, and which of the question's words it leaves unexplained.
"""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.arrays import Array
from hopscope.core.contract import Paragraph
from hopscope.core.systems.srlgrn.names import mentions, names_in, stems_in, subject, words_in

FEATURES = 48
_COMPARING = {"or", "both", "same", "common", "between"}


class Cues:
    """What the selector knows of one question's paragraphs. `relevance` is the cross-encoder's score."""

    def __init__(self, question: str, paragraphs: Sequence[Paragraph], relevance: Array) -> None:
        texts = [f"{p.title}: {' '.join(p.sentences)}" for p in paragraphs]
        asked, words = words_in(question), [words_in(text) for text in texts]
        subjects = [subject(p.title) for p in paragraphs]
        self.relevance, self.asked = relevance, stems_in(question)
        self.stems, self.names = [stems_in(text) for text in texts], [names_in(text) for text in texts]
        self.titles = [stems_in(name) for name in subjects]
        self.openings = [stems_in(f"{p.title} {p.sentences[0]}") for p in paragraphs]
        self.counts = Counter(stem for stems in self.stems for stem in stems)
        self.name_counts = Counter(name for names in self.names for name in names)
        self.asked_names = names_in(question)
        # [i, j]: paragraph i names the subject of j, which is not just a part of its own.
        self.links = np.array(
            [
                [mentions(text, name) and not mentions(own, name) for name in subjects]
                for text, own in zip(map(" ".join, words), subjects, strict=True)
            ],
            float,
        )
        self.is_named = np.array([mentions(" ".join(asked), name) for name in subjects], float)
        named = [name for name, is_named in zip(subjects, self.is_named, strict=True) if is_named]
        is_part = [any(mentions(other, name) and other != name for other in named) for name in subjects]
        shares = np.exp(relevance / 2) / np.exp(relevance / 2).sum()
        runs = [SequenceMatcher(None, asked, row, autojunk=False).find_longest_match().size for row in words]
        covers = self._cover(self.asked, self.stems)
        self.alone = np.column_stack(
            [
                relevance / 5,
                (relevance - relevance.max()) / 5,
                shares,
                1 / (1 + (relevance[:, None] < relevance).sum(1)),
                self.is_named,
                self.is_named * [min(len(name.split()), 5) / 3 for name in subjects],
                self.is_named * is_part,
                [len(title & self.asked) / max(len(title), 1) for title in self.titles],
                covers,
                covers - covers.max(),
                self._cover(self.asked, self.openings),
                np.log1p(runs) - np.log1p(max(runs)),
                [len(self.asked_names & names) / max(len(self.asked_names), 1) for names in self.names],
                np.log1p([len(row) for row in words]) - 4,
                shares @ self.links,
                self.links @ shares,
                np.full(len(texts), bool(_COMPARING & set(asked))),
                np.full(len(texts), "and" in asked),
            ]
        )

    def features(self, first: int | None) -> Array:
        """[paragraphs, features]: for round one, or for round two after this paragraph."""
        if first is None:
            return np.pad(self.alone, ((0, 0), (0, FEATURES - self.alone.shape[1])))
        unexplained, new = self.asked - self.stems[first], self.stems[first] - self.asked
        rest = self._cover(unexplained, self.stems)
        new_names = self.names[first] - self.asked_names
        bridges = [sum(1 / (self.name_counts[n] - 1 or 1) for n in names & new_names) for names in self.names]
        together = [
            np.ones(len(rest)),
            self.links[first],
            self.links[:, first],
            rest,
            rest - rest.max(),
            self._cover(unexplained, self.openings),
            rest * self._weigh(unexplained) / 5,
            [self._weigh(title & new) / (self._weigh(title) or 1) for title in self.titles],
            [len(title & unexplained) / max(len(title), 1) for title in self.titles],
            [len(title & self.titles[first]) / max(len(title), 1) for title in self.titles],
            self._cover(new, self.stems),
            np.log1p(bridges),
        ]
        return np.column_stack([self.alone, np.tile(self.alone[first], (len(rest), 1)), *together])

    def _weigh(self, stems: Set[str]) -> float:
        """Words that few of the paragraphs hold count most."""
        return sum(float(np.log((len(self.stems) + 1) / (self.counts[s] or 1))) for s in sorted(stems))

    def _cover(self, wanted: Set[str], texts: Sequence[Set[str]]) -> Array:
        whole = self._weigh(wanted) or 1
        return np.array([self._weigh(wanted & stems) / whole for stems in texts])


@dataclass(frozen=True)
class Selection:
    chosen: tuple[int, ...]
    """Places among the paragraphs, in the order chosen."""
    rounds: tuple[tuple[float, ...], ...]
    """For each round, each paragraph's probability."""


class Selector(nn.Module):
    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.linear = nn.Linear(FEATURES, 1)
        self.network = nn.Sequential(nn.Linear(FEATURES, width), nn.GELU(), nn.Linear(width, 1))

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = (self.linear(features) + self.network(features))[..., 0]
        return logits

    @torch.no_grad()
    def select(self, cues: Cues) -> Selection:
        chosen: list[int] = []
        rounds = []
        for _ in range(min(2, len(cues.alone))):
            features = torch.tensor(cues.features(chosen[0] if chosen else None), dtype=torch.float32)
            logits = self(features.to(self.linear.weight.device)).cpu()
            logits[chosen] = -torch.inf
            chosen.append(int(logits.argmax()))
            rounds.append(tuple(logits.double().softmax(0).tolist()))
        return Selection(tuple(chosen), tuple(rounds))
