"""Every checkpoint is a safetensors file with a card inside: its format, architecture and settings."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError, safe_open

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.files import file_digest, replacing

if TYPE_CHECKING:
    from torch import Tensor

FORMAT = 1


def write_checkpoint(path: Path, card: dict[str, Any], weights: Mapping[str, "Tensor"]) -> None:
    from safetensors.torch import save_file

    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}
    with replacing(path) as draft:
        save_file(on_cpu, draft, {"hopscope": json.dumps({"format": FORMAT} | card)})


def stored_card(metadata: dict[str, str]) -> dict[str, Any]:
    return dict(json.loads(metadata["hopscope"]))


@contextmanager
def reading_checkpoint(
    path: Path,
    title: str = "checkpoint of this kind",
    card_of: Callable[[dict[str, str]], dict[str, Any]] = stored_card,
) -> Iterator[dict[str, Any]]:
    """Yield the card. If the block finds that the weights do not fit it, the file is reported as damaged."""
    try:
        with safe_open(path, "numpy") as file:
            card = card_of(file.metadata() or {})
        if card["format"] > FORMAT:
            raise InputError(f"{path} has format {card['format']}; it needs a newer Hopscope")
        yield card
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(f"{path} is damaged, or is not a Hopscope {title}") from None


def read_weights(path: Path, is_wanted: Callable[[str], bool] = bool, kind: str = "pt") -> dict[str, Any]:
    """Inside `reading_checkpoint`. `kind` is `pt`, or `numpy` where torch is not needed."""
    with safe_open(path, kind) as file:
        return {key: file.get_tensor(key) for key in filter(is_wanted, file.keys())}


def checked_digest(path: Path) -> str:
    """The hash of a file that is a checkpoint."""
    read_card(path)
    return file_digest(path)


def read_card(path: Path) -> dict[str, Any]:
    with reading_checkpoint(path) as card:
        return card
