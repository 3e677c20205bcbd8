"""Set up a joint run: its settings, and the checkpoints that it starts from."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from hopscope.core.contract.errors import InputError
from hopscope.core.models.base import GraphModel, Settings
from hopscope.core.models.checkpoints import graph_weights, new_model
from hopscope.core.models.joint.encoder import EncoderSettings, TunedEncoder
from hopscope.core.models.joint.weights import encoder_settings, encoder_weights
from hopscope.core.models.registry import TEXT_ALONE
from hopscope.core.runtime.cards import read_card
from hopscope.core.runtime.settings import read_settings
from hopscope.core.systems.catalog import SPECS

JOINABLE = [name for name, spec in SPECS.items() if spec.is_joinable]
_DEFAULTS = {"epochs": 2, "learning_rate": 1e-3}
_ENCODER_KEYS = ("lora_rank", "encoder_rate")


class JointRun(NamedTuple):
    encoder: TunedEncoder
    graph_model: GraphModel | None
    settings: Settings


def set_up(kind: str, encoder_name: str | None, changes: dict[str, Any], starts: Sequence[Path]) -> JointRun:
    """Each of `starts` gives its encoder, its graph model or both, with the settings that shape them."""
    if kind not in (*JOINABLE, TEXT_ALONE):
        raise InputError(f"the joint recipe trains {', '.join(JOINABLE)} or {TEXT_ALONE}, not {kind}")
    cards = {path: read_card(path) for path in starts}
    encoder_start = next((path for path, card in cards.items() if "encoder" in card), None)
    graph_start = next((p for p, c in cards.items() if c.get("architecture") == kind != TEXT_ALONE), None)
    if unused := [path for path in cards if path not in (encoder_start, graph_start)]:
        raise InputError(f"{unused[0]} holds nothing more that {kind} can start from")

    chosen = asdict(encoder_settings(encoder_start)) if encoder_start else {}
    if encoder_name and encoder_name != chosen.get("name"):
        if encoder_start:
            raise InputError(f"{encoder_start} is for the encoder {chosen['name']}, not {encoder_name}")
        chosen["name"] = str(Path(encoder_name).resolve()) if Path(encoder_name).is_dir() else encoder_name
    chosen |= {key: value for key, value in changes.items() if key in _ENCODER_KEYS}
    rest = _DEFAULTS | {key: value for key, value in changes.items() if key not in _ENCODER_KEYS}
    inherited = cards[graph_start]["settings"] if graph_start else {}
    graph_model = None if kind == TEXT_ALONE else new_model(kind, inherited | rest)
    settings = graph_model.settings if graph_model else read_settings(Settings, rest, kind)
    encoder = TunedEncoder(
        read_settings(EncoderSettings, chosen, "the encoder"), getattr(settings, "vector_width", 0)
    )
    try:
        if graph_model and graph_start:
            graph_model.load_state_dict(graph_weights(graph_start))
        if encoder_start:
            weights = encoder_weights(encoder_start)
            if encoder_start != graph_start:
                del weights["statement"]  # It means something only to its own graph model.
            encoder.load_state_dict(encoder.state_dict() | weights)
    except RuntimeError:
        raise InputError("the settings change the shape of the weights to start from") from None
    return JointRun(encoder, graph_model, settings)
