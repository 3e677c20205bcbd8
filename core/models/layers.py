"""The layers that several networks share."""

import torch
from torch import Tensor, nn

from hopscope.core.models.encoder import WIDTH
from hopscope.core.models.features import CUES


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class Narrow(nn.Module):
    """A few numbers from a sentence vector. Wider, and 8,500 questions get learnt by heart."""

    def __init__(self, width: int, dropout: float, gain: float = 5.0) -> None:
        super().__init__()
        self.linear, self.dropout, self.gain = nn.Linear(WIDTH, width, bias=False), nn.Dropout(dropout), gain

    def forward(self, vectors: Tensor) -> Tensor:
        narrowed: Tensor = self.dropout(self.linear(vectors) * self.gain)
        return narrowed


class Statement(nn.Module):
    """The vector for a question with one of its choices."""

    def __init__(self, narrow_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.question, self.choice = Narrow(narrow_width, dropout), Narrow(narrow_width, dropout)
        self.join = nn.Linear(3 * narrow_width + CUES, width)

    def forward(
        self, questions: Tensor, choices: Tensor, cues: Tensor, tuned: Tensor | None = None
    ) -> Tensor:
        """`tuned` comes from a joint model's encoder."""
        question, choice = self.question(questions), self.choice(choices)
        choice = choice if tuned is None else choice + tuned
        return nn.functional.gelu(self.join(torch.cat([question, choice, question * choice, cues], -1)))
