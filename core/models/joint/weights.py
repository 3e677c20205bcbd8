"""A fine-tuned encoder's part of a checkpoint."""

from pathlib import Path

from torch import Tensor

from hopscope.core.contract.errors import InputError
from hopscope.core.models.joint.encoder import EncoderSettings, TunedEncoder
from hopscope.core.runtime.adapters import trained_weights
from hopscope.core.runtime.cards import read_weights, reading_checkpoint
from hopscope.core.runtime.settings import read_settings

PREFIX = "encoder/"


def encoder_weights(path: Path) -> dict[str, Tensor]:
    found = read_weights(path, lambda key: key.startswith(PREFIX))
    return {key.removeprefix(PREFIX): value for key, value in found.items()}


def encoder_settings(path: Path) -> EncoderSettings:
    with reading_checkpoint(path) as card:
        if "encoder" not in card:
            raise InputError(f"{path} has no text encoder", "give it as --model")
        return read_settings(EncoderSettings, card["encoder"], "the encoder")


def load_encoder(path: Path) -> TunedEncoder:
    with reading_checkpoint(path):
        weights = encoder_weights(path)
        encoder = TunedEncoder(encoder_settings(path), weights["statement"].shape[1])
        encoder.load_state_dict(
            encoder.state_dict() | {key: weights[key] for key in trained_weights(encoder)}
        )
    return encoder
