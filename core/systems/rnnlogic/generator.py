"""The rule generator: an LSTM that, given a head relation, writes a body one relation at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.arrays import Array
from hopscope.core.runtime.fit import fit
from hopscope.core.systems.rnnlogic.path_counts import Body

EMBEDDING, WIDTH, BATCH_SIZE = 48, 128, 512
State = tuple[Tensor, Tensor]


class Generator(nn.Module):
    def __init__(self, relation_count: int, length: int) -> None:
        super().__init__()
        self.end, self.length = relation_count, length
        self.embedding = nn.Embedding(relation_count + 1, EMBEDDING)
        self.lstm = nn.LSTM(2 * EMBEDDING, WIDTH, batch_first=True)
        self.output = nn.Linear(WIDTH, relation_count + 1)

    def _read(self, heads: Tensor, previous: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        pairs = torch.stack([previous, heads[:, None].expand_as(previous)], dim=-1)
        hidden, after = self.lstm(self.embedding(pairs.to(self.output.weight.device)).flatten(2), state)
        return self.output(hidden).log_softmax(-1), after

    def _next(self, written: Tensor, state: State | None) -> tuple[Tensor, State]:
        """Searches run on the CPU, so that a seed draws the same rules on every device."""
        steps, after = self._read(written[:, 0], written[:, -1:], state)
        return steps[:, 0].cpu(), after

    def forward(self, heads: Tensor, bodies: Tensor) -> Tensor:
        """log p(body | head). Bodies are padded with END, which is certain at the length limit."""
        heads, bodies = heads.to(self.output.weight.device), bodies.to(self.output.weight.device)
        previous = torch.cat([heads[:, None], bodies[:, :-1]], dim=1)
        steps = self._read(heads, previous)[0].gather(2, bodies[..., None])[..., 0]
        return (steps * (previous != self.end)).sum(dim=1)

    def _padded(self, bodies: Sequence[Body]) -> Tensor:
        rows = [body + (self.end,) * (self.length - len(body)) for body in bodies]
        return torch.tensor(rows).view(-1, self.length)

    def _bodies(self, written: Tensor) -> list[Body]:
        return [tuple(row[: [*row, self.end].index(self.end)]) for row in written[:, 1:].tolist()]

    @torch.no_grad()
    def priors(self, head: int, bodies: Sequence[Body]) -> Array:
        return np.asarray(self(torch.full((len(bodies),), head), self._padded(bodies)).cpu().numpy())

    @torch.no_grad()
    def draw(self, head: int, count: int) -> list[Body]:
        """With repeats."""
        written, state = torch.full((count, 1), head), None
        for _ in range(self.length):
            steps, state = self._next(written, state)
            drawn = torch.searchsorted(steps.exp().cumsum(1), torch.rand(count, 1))
            written = torch.cat([written, drawn.clamp(max=self.end)], dim=1)
        return self._bodies(written)

    @torch.no_grad()
    def best(self, head: int, count: int) -> list[Body]:
        """By beam search, the likeliest first."""
        written, totals, state = torch.full((1, 1), head), torch.zeros(1), None
        ended = torch.cat([torch.full((self.end,), -torch.inf), torch.zeros(1)])
        for _ in range(self.length):
            steps, state = self._next(written, state)
            options = (totals[:, None] + ended.where(written[:, -1:] == self.end, steps)).flatten()
            totals, chosen = options.topk(min(count, int(options.isfinite().sum())))
            beams = chosen // len(ended)
            written = torch.cat([written[beams], chosen[:, None] % len(ended)], dim=1)
            state = state[0][:, beams], state[1][:, beams]
        return self._bodies(written)

    def learn(
        self, rules: Mapping[int, Mapping[Body, float]], steps: int, rate: float, state_file: Path, title: str
    ) -> None:
        """Raise the probability of each relation's rules, in proportion to their weights."""
        rules = {head: own for head, own in rules.items() if own}
        if not rules:
            return
        heads = torch.tensor([head for head, own in rules.items() for _ in own])
        bodies = self._padded([body for own in rules.values() for body in own])
        shares = torch.cat([torch.tensor(list(own.values())) / sum(own.values()) for own in rules.values()])
        size = min(BATCH_SIZE, len(heads))
        plan = shares.multinomial(steps * size, replacement=True).view(steps, size).tolist()

        def loss_of(places: Sequence[int]) -> Tensor:
            rows = torch.tensor(places)
            loss: Tensor = -self(heads[rows], bodies[rows]).mean()
            return loss

        fit(self, torch.optim.Adam(self.parameters(), rate), plan, loss_of, state_file, title)
