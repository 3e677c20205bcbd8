"""What `train rnnlogic --set` can change."""

from dataclasses import dataclass
from typing import Literal

from hopscope.core.contract.errors import InputError

_RANGES = {
    "length": (1, 5),
    "rules": (10, 5000),
    "rounds": (0, 20),
    "triples": (1, 100_000),
    "counts": (1000, 200_000_000),
    "penalty": (1e-3, 1e3),
    "penalty_growth": (1, 100),
    "steps": (1, 100_000),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True)
class RuleSettings:
    length: int = 3
    """Of the longest body."""
    rules: int = 200
    """For each relation and direction."""
    rounds: int = 2
    hide: Literal["edge", "pair"] = "edge"
    triples: int = 2000
    counts: int = 5_000_000
    """A relation's predictor learns from at most that many triples, and this many path counts."""
    penalty: float = 2.0
    penalty_growth: float = 4.0
    """A two-step rule's squared weight costs `penalty`, and each further step multiplies that by this."""
    steps: int = 300
    """Of the generator's pretraining. Each M-step takes a third as many."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} must be from {least:,} to {most:,}")
