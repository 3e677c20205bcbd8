"""The forms of generated questions, and their fixed split into those to train on and those held out.

>>> in_split(["What is {a head}?", "* Name {a head}."], held_out=True)
['Name {a head}.']
"""

import tomllib
from collections.abc import Iterable

from hopscope.core.runtime.files import ASSETS

_HELD_OUT = "* "


def read_forms(name: str) -> dict[str, tuple[str, ...]]:
    tables = tomllib.loads((ASSETS / "forms" / f"{name}.toml").read_text(encoding="utf-8"))
    return {key: tuple(lines.splitlines()) for key, lines in tables.items()}


def in_split(forms: Iterable[str], held_out: bool) -> list[str]:
    return [form.removeprefix(_HELD_OUT) for form in forms if form.startswith(_HELD_OUT) == held_out]
