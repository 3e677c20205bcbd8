"""What `--set` can change."""

from dataclasses import dataclass

from hopscope.core.contract.errors import InputError

ROUNDS = "rounds"


@dataclass(frozen=True)
class Settings:
    encoder: str = ROUNDS
    """Or the paper's kind: a Hugging Face encoder, such as FacebookAI/roberta-large."""
    lora_rank: int = 8
    """For a Hugging Face encoder. 0 trains every weight, as the paper does."""
    sentences: int = 800_000
    """How many generated sentences and paraphrases the reader learns from."""
    theories: int = 30_000
    """How many theories to generate."""
    held_in: int = 6_000
    """The most theories to take from RuleTaker's files. With 0, and no paraphrases, no data is needed."""
    paraphrases: float = 0.1
    """The share of the reader's sentences that come from NatLang."""
    epochs: float = 3
    reader_width: int = 128
    width: int = 48
    seed: int = 0

    def __post_init__(self) -> None:
        if (
            min(self.sentences, self.theories + self.held_in, self.epochs, self.reader_width - 1, self.width)
            <= 0
        ):
            raise InputError("sentences, epochs, the widths and the number of theories must be above 0")
        if min(self.lora_rank, self.theories, self.held_in, self.seed) < 0 or not 0 <= self.paraphrases <= 1:
            raise InputError(
                "lora_rank, theories, held_in and seed must be 0 or more, and paraphrases 0 to 1"
            )
