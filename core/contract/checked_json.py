"""Checked loading of dataclasses from JSON. Imported late, as pydantic is slow to start."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from hopscope.core.contract.errors import InputError

Loaded = TypeVar("Loaded")
_adapter: Any = cache(TypeAdapter)


def load(kind: type[Loaded], text: str | bytes, name: str) -> Loaded:
    try:
        loaded: Loaded = _adapter(kind).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"cannot read {name}: {first['msg']}" + (f" at {place}" if place else "")) from None
    return loaded
