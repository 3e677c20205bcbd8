"""What `train srlgrn --set` can change."""

from dataclasses import dataclass

from hopscope.core.contract.errors import InputError


@dataclass(frozen=True)
class ReaderSettings:
    graph: bool = True
    """False trains the ablation: the same reader with no role graph."""
    epochs: int = 3
    batch_size: int = 6
    learning_rate: float = 1e-3
    seed: int = 0

    def __post_init__(self) -> None:
        if not (min(self.epochs, self.batch_size, self.learning_rate) > 0 and 0 <= self.seed < 2**31):
            raise InputError("epochs, batch_size and learning_rate must be above 0, and the seed 0 or more")
