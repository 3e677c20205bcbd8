"""Pick supporting sentences one by one, with a recurrent state and beam search."""

from collections.abc import Hashable, Sequence
from math import prod
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

BEAM, MAX_FACTS = 8, 15
_ABSENT = -12.0


class Chain(NamedTuple):
    sentences: tuple[int, ...]
    steps: tuple[float, ...]
    """Each sentence's probability at its step, and last the probability of stopping."""

    @property
    def score(self) -> float:
        return prod(self.steps)


class ChainSelector(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.stop = nn.Parameter(torch.randn(width)), nn.Parameter(torch.zeros(width))
        self.length, self.bias = nn.Parameter(torch.tensor(2.0)), nn.Parameter(torch.zeros(()))
        self.update = nn.Linear(2 * width, width)

    def start(self) -> Tensor:
        return self.length * normalize(self.first, dim=0)[None]

    def first_step(self, sentences: Tensor) -> Tensor:
        """Each sentence's probability before any is picked."""
        return (sentences @ self.start()[0] + self.bias).sigmoid()

    def advance(self, states: Tensor, chosen: Tensor) -> Tensor:
        return self.length * normalize(self.first + self.update(torch.cat([states, chosen], 1)), dim=1)

    def logits(self, states: Tensor, sentences: Tensor, is_used: Tensor) -> Tensor:
        """[states, sentences + 1]. Stopping comes last, and is likelier the less there is left to pick."""
        picks = (states @ sentences.T + self.bias).float()
        left = nn.functional.pad(picks.masked_fill(is_used, -torch.inf), (0, 1), value=_ABSENT).logsumexp(1)
        return torch.cat([picks, (states @ self.stop - left)[:, None]], 1)

    def loss(self, sentences: Tensor, gold: Sequence[int]) -> Tensor:
        """Fed the gold chain. At each step, every gold sentence not yet picked is right."""
        states = [self.start()]
        is_used = torch.zeros(len(gold) + 1, len(sentences) + 1, dtype=torch.bool, device=sentences.device)
        for step, sentence in enumerate(gold):
            states.append(self.advance(states[-1], sentences[sentence][None]))
            is_used[step + 1 :, sentence] = True
        targets = torch.zeros_like(is_used, dtype=torch.float32)
        targets[:, list(gold)] = targets[-1, -1] = 1
        logits = self.logits(torch.cat(states), sentences, is_used[:, :-1])
        return binary_cross_entropy_with_logits(logits[~is_used], targets[~is_used], reduction="sum") / len(
            states
        )

    def search(self, sentences: Tensor, titles: Sequence[Hashable], beam: int = BEAM) -> list[Chain]:
        """Chains, best first, one for each set of sentences. Each covers two titles if there are two."""
        live, states, needed = [Chain((), ())], self.start(), min(2, len(set(titles)))
        finished: dict[frozenset[int], Chain] = {}
        while live:
            is_used = [[place in chain.sentences for place in range(len(titles))] for chain in live]
            table = self.logits(states, sentences, states.new_tensor(is_used).bool()).sigmoid().tolist()
            longer = []
            for row, (chain, (*picks, stop)) in enumerate(zip(live, table, strict=True)):
                covered = {titles[place] for place in chain.sentences}
                if len(covered) >= needed:
                    ended, key = Chain(chain.sentences, (*chain.steps, stop)), frozenset(chain.sentences)
                    finished[key] = max(finished.get(key, ended), ended, key=_score)
                longer += [
                    (row, Chain((*chain.sentences, place), (*chain.steps, probability)))
                    for place, probability in enumerate(picks)
                    if not is_used[row][place]
                    and len(chain.sentences) + needed - len(covered | {titles[place]}) < MAX_FACTS
                    and len(chain.sentences) < MAX_FACTS
                ]
            # A score only falls as its chain grows, so one below a full beam of finished chains is lost.
            best = sorted(map(_score, finished.values()), reverse=True)
            floor = best[beam - 1] if len(best) >= beam else 0
            longer = [
                pair for pair in sorted(longer, key=lambda p: -p[1].score)[:beam] if pair[1].score >= floor
            ]
            live = [chain for _, chain in longer]
            rows, picked = [row for row, _ in longer], [chain.sentences[-1] for chain in live]
            states = self.advance(states[rows], sentences[picked])
        return sorted(finished.values(), key=_score, reverse=True)[:beam]


def _score(chain: Chain) -> float:
    return chain.score
