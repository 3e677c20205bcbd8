"""What COMET is built on, and how it is trained."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.hub import HubModel

GPT2 = HubModel("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", 549_500_000)
HEAD_WIDTH = 64


@dataclass(frozen=True)
class CometSettings:
    base: Literal["conceptnet", "atomic"] = "conceptnet"
    pretrained: bool = True
    rank: int = 12
    layers: int = 4
    width: int = 256
    """Layers and width size the model that has no pretraining. All its weights are trained."""
    passes: tuple[float, ...] = (0.0,)
    """For each pass over the facts, the least confidence that it takes."""
    averaged: int = 1
    """The weights are the mean of this many last snapshots: one every 200 steps, and one at the end."""
    learning_rate: float = 1.5e-3
    rows_per_batch: int = 8
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.rank, self.layers, self.width, self.rows_per_batch, self.averaged, len(self.passes)) < 1:
            raise InputError("rank, layers, width, averaged, rows_per_batch and passes each need 1 or more")
        if self.width % HEAD_WIDTH:
            raise InputError(f"the width must be a multiple of {HEAD_WIDTH}")
        if not (0 < self.learning_rate < math.inf and 0 <= self.seed < 2**31):
            raise InputError("the learning rate must be above 0, and the seed from 0 to 2,147,483,647")


RECIPES: dict[tuple[str, bool], dict[str, Any]] = {
    ("conceptnet", True): {"passes": (0.0, 0.0, 1.9, 2.3, 2.5), "averaged": 4},
    ("conceptnet", False): {"passes": (0.0, 0.0, 1.9, 2.3, 2.5), "averaged": 4},
    ("atomic", True): {},
    ("atomic", False): {"passes": (0.0, 0.0, 0.0)},
}
"""By knowledge base and pretraining: the settings behind the reported figures."""
