"""Small checkpoints over a hub model: only the weights that training changed are kept."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import nn

from hopscope.core.runtime.cards import read_weights, reading_checkpoint, write_checkpoint
from hopscope.core.runtime.kernels import has_bfloat16

Model = TypeVar("Model", bound=nn.Module)
ENCODER_LAYERS = r".*layer\..*(query|key|value|dense)"
WITHOUT_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


def training_type(device: torch.device) -> torch.dtype:
    """For frozen weights, which then need no conversion at each step."""
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


def with_lora(model: nn.Module, rank: int, targets: str = ENCODER_LAYERS, scale: int = 1) -> Any:
    """Freeze a model in place, and give the linear maps that match `targets` a trainable low-rank update."""
    from peft import LoraConfig, get_peft_model

    return get_peft_model(model, LoraConfig(r=rank, lora_alpha=scale * rank, target_modules=targets))


def trained_weights(model: nn.Module) -> dict[str, nn.Parameter]:
    return {name: tensor for name, tensor in model.named_parameters() if tensor.requires_grad}


def save_trained(model: nn.Module, kind: str, card: dict[str, Any], path: Path) -> None:
    trained = {name: tensor.half() for name, tensor in trained_weights(model).items()}
    write_checkpoint(path, {"architecture": kind} | card, trained)


def load_trained(build: Callable[[dict[str, Any]], Model], kind: str, path: Path) -> Model:
    """`build` makes the untrained model from the saved settings."""
    with reading_checkpoint(path) as card:
        if card["architecture"] != kind:
            raise ValueError(kind)
        model, weights = build(card["settings"]), read_weights(path)
        if set(weights) != set(trained_weights(model)):
            raise KeyError(kind)
        model.load_state_dict(weights, strict=False)
    return model.eval()
