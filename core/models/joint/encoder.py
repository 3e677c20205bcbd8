"""A Hugging Face encoder that reads a question with each choice, and gives a score and a statement vector."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from hopscope.core.contract import Question
from hopscope.core.contract.errors import DownloadError, InputError
from hopscope.core.runtime.adapters import with_lora
from hopscope.core.runtime.files import file_digest
from hopscope.core.runtime.hub import HubModel, load_pretrained

MAX_TOKENS = 256


@dataclass(frozen=True)
class EncoderSettings:
    name: str = "FacebookAI/roberta-base"
    revision: str = ""
    size: int = 0
    content: str = ""
    """Noted when training starts: a hub model's revision and bytes, or a folder's hash."""
    lora_rank: int = 8
    """0 trains every weight, which wants a GPU."""
    encoder_rate: float | None = None
    """By default 4e-4 for LoRA, and 1e-5 for every weight."""

    def __post_init__(self) -> None:
        if self.lora_rank < 0 or (self.encoder_rate or 0) < 0:
            raise InputError("lora_rank and encoder_rate must be 0 or more")

    @property
    def rate(self) -> float:
        default = 4e-4 if self.lora_rank else 1e-5
        return default if self.encoder_rate is None else self.encoder_rate

    @property
    def source(self) -> HubModel | None:
        """None for a folder."""
        return HubModel(self.name, self.revision, self.size) if self.revision else None


class TunedEncoder(nn.Module):
    def __init__(self, settings: EncoderSettings, vector_width: int) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        content = file_digest(Path(settings.name)) if Path(settings.name).is_dir() else ""
        if settings.content not in ("", content):
            raise InputError(f"the encoder in {settings.name} has changed or gone since it was fine-tuned")
        folder = Path(settings.name) if content else _hub_folder(settings)
        try:
            self.tokenizer = load_pretrained(AutoTokenizer, folder, split_special_tokens=True)
            # On a CPU, eager attention trains faster than the fused kernel.
            self.backbone = load_pretrained(
                AutoModel, folder, attn_implementation="eager", dtype=torch.float32
            )
        except (OSError, ValueError) as error:
            raise _unusable(settings, error) from None
        config = self.backbone.config
        if config.is_encoder_decoder or self.tokenizer.pad_token is None:
            raise InputError(f"{settings.name} is not a text encoder such as BERT, RoBERTa or ELECTRA")
        size = sum(tensor.nbytes for tensor in self.backbone.parameters())
        revision = "" if content else settings.revision or folder.name
        self.settings = replace(settings, revision=revision, size=size, content=content)
        if rank := settings.lora_rank:
            with_lora(self.backbone, rank, "all-linear", scale=2)
        self.score = nn.Linear(config.hidden_size, 1)
        # From zero, so that a graph model that was trained alone starts out as it was.
        self.statement = nn.Parameter(torch.zeros(config.hidden_size, vector_width))

    def train(self, mode: bool = True) -> "TunedEncoder":
        """Adapters are too small to need the backbone's dropout, which is slow."""
        super().train(mode)
        self.backbone.train(mode and not self.settings.lora_rank)
        return self

    def merge_adapters(self) -> None:
        for name, module in list(self.backbone.named_modules()):
            if hasattr(module, "lora_A"):
                module.merge()
                self.backbone.set_submodule(name, module.get_base_layer())

    def tokenise(self, questions: Sequence[Question]) -> Any:
        pairs = [(f"Q: {q.text}", f"A: {choice.text}") for q in questions for choice in q.choices]
        limit = min(MAX_TOKENS, self.tokenizer.model_max_length)
        return self.tokenizer(pairs, padding=True, truncation=True, max_length=limit, return_tensors="pt")

    def forward(self, questions: Sequence[Question]) -> list[Tensor]:
        """[choices, 1 + vector_width] for each question: the logit, then the statement vector."""
        inputs = self.tokenise(questions).to(self.statement.device)
        pooled = self.backbone(**inputs).last_hidden_state[:, 0].float()
        with torch.autocast(pooled.device.type, enabled=False):
            rows = torch.cat([self.score(pooled), pooled @ self.statement], 1)
        return list(rows.split([len(question.choices) for question in questions]))


def _hub_folder(settings: EncoderSettings) -> Path:
    """The hub's cache names it after its revision."""
    if settings.source:
        return settings.source.folder()
    try:
        return HubModel(settings.name, "main", 0).folder()
    except (DownloadError, ValueError) as error:
        raise _unusable(settings, error) from None


def _unusable(settings: EncoderSettings, error: Exception) -> InputError:
    cause = str(error).strip().partition("\n")[0]
    return InputError(f"cannot load the encoder {settings.name}: {cause}")
