"""The first half of the encoder: a small network that finds the clauses in one sentence's words.

It tags the word at which each clause is anchored, and points from there to the clause's subject and
predicate. A word outside its vocabulary is a blank with an ending, such as "-s" or "-ing".
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from hopscope.core.runtime.batches import by_length
from hopscope.core.systems.prover.clauses import Clause, TaggedSentence
from hopscope.core.systems.prover.tokens import ENDINGS, ending, stem, tokenise

_ROLES = [(False, False), (False, True), (True, False), (True, True)]
"""Whether an anchor's clause is a condition, and whether it is negated. Class 0 is no anchor."""
_SUBJECT, _PREDICATE = 1, 2
_REACH = 12


class Reader(nn.Module):
    def __init__(self, vocabulary: Sequence[str], width: int) -> None:
        super().__init__()
        self.vocabulary = list(vocabulary)
        self.numbers = {stem(word): number for number, word in enumerate(vocabulary, 1)}
        self.words = nn.Embedding(len(vocabulary) + 1, width // 2)
        self.endings = nn.Embedding(len(ENDINGS), width // 2)
        self.context = nn.LSTM(width // 2, width, num_layers=2, batch_first=True, bidirectional=True)
        self.roles = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1 + len(_ROLES)))
        self.anchor, self.member = nn.Linear(2 * width, width), nn.Linear(2 * width, width)
        self.distances = nn.Embedding(2 * _REACH + 1, width)
        self.parts = nn.Sequential(
            nn.ReLU(), nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, 3)
        )
        nn.init.normal_(self.distances.weight, std=0.2)

    def _tensor(self, numbers: Sequence[object]) -> Tensor:
        return torch.tensor(numbers, dtype=torch.long, device=self.words.weight.device)

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """The word states of sentences of one length."""
        words = self._tensor([[self.numbers.get(stem(word), 0) for word in one] for one in sentences])
        endings = self._tensor([list(map(ending, one)) for one in sentences])
        states: Tensor = self.context(self.words(words) + self.endings(endings))[0]
        return states

    def _parts(self, states: Tensor, rows: Tensor, anchors: Tensor) -> Tensor:
        """For each anchor and each word: is the word outside the clause, its subject or its predicate?"""
        offsets = torch.arange(states.shape[1], device=states.device) - anchors[:, None]
        pairs = self.anchor(states[rows, anchors])[:, None] + self.member(states)[rows]
        scores: Tensor = self.parts(pairs + self.distances(offsets.clamp(-_REACH, _REACH) + _REACH))
        return scores

    def loss(self, readings: Sequence[TaggedSentence]) -> Tensor:
        total = self.words.weight.new_zeros(())
        for places in by_length(len(reading.words) for reading in readings).values():
            group = [readings[place] for place in places]
            roles, rows, anchors, parts = [[0] * len(one.words) for one in group], [], [], []
            for row, (words, clauses) in enumerate(group):
                for anchor, is_condition, negated, subject, predicate in clauses:
                    roles[row][anchor] = 1 + _ROLES.index((is_condition, negated))
                    rows.append(row)
                    anchors.append(anchor)
                    parts += [
                        _SUBJECT if n in subject else _PREDICATE if n in predicate else 0
                        for n in range(len(words))
                    ]
            states = self([reading.words for reading in group])
            pointed = self._parts(states, self._tensor(rows), self._tensor(anchors))
            for scores, labels in ((self.roles(states), roles), (pointed, parts)):
                total = total + cross_entropy(
                    scores.flatten(0, 1), self._tensor(labels).flatten(), reduction="sum"
                )
        return total / len(readings)

    @torch.no_grad()
    def read(self, texts: Sequence[str]) -> list[TaggedSentence]:
        sentences = [tuple(tokenise(text)) for text in texts]
        clauses: list[list[Clause]] = [[] for _ in texts]
        for places in by_length(map(len, sentences)).values():
            states = self([sentences[place] for place in places])
            roles = self.roles(states).argmax(-1)
            rows, anchors = roles.nonzero(as_tuple=True)
            pointed = self._parts(states, rows, anchors).argmax(-1).tolist()
            for row, anchor, role, parts in zip(
                rows.tolist(), anchors.tolist(), roles[rows, anchors].tolist(), pointed, strict=True
            ):
                subject, predicate = (
                    tuple(n for n, part in enumerate(parts) if part == wanted)
                    for wanted in (_SUBJECT, _PREDICATE)
                )
                is_condition, negated = _ROLES[role - 1]
                clauses[places[row]].append(
                    Clause(anchor, is_condition, negated, subject, predicate or (anchor,))
                )
        return list(map(TaggedSentence, sentences, map(tuple, clauses)))
