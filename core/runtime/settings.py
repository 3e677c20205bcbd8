"""A model's settings, as changed by `--set` or read from a card."""

import json
from dataclasses import fields
from typing import Any, TypeVar

from hopscope.core.contract.checked_json import load
from hopscope.core.contract.errors import InputError

Chosen = TypeVar("Chosen")


def read_settings(kind: type[Chosen], changes: dict[str, Any], owner: str) -> Chosen:
    known = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    if unknown := set(changes) - set(known):
        raise InputError(f"{owner} has no setting {min(unknown)!r}; it has {', '.join(known)}")
    return load(kind, json.dumps(changes), "the settings")
