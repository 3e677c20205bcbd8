"""What renamed things were called before, so that old links to them still open."""

import json
from collections.abc import Callable, Collection
from pathlib import Path

from hopscope.core.contract.checked_json import load
from hopscope.core.runtime.files import replacing, work_folder


def _file(kind: str) -> Path:
    return work_folder() / "renamed" / f"{kind}.json"


def _read(kind: str) -> dict[str, str]:
    file = _file(kind)
    return load(dict[str, str], file.read_bytes(), str(file)) if file.exists() else {}


def record(kind: str, old: str, new: str) -> None:
    earlier = {first: new if last == old else last for first, last in _read(kind).items()}
    with replacing(_file(kind)) as draft:
        draft.write_text(json.dumps(earlier | {old: new}), encoding="utf-8")


def current_name(kind: str, name: str, in_use: Callable[[], Collection[str]]) -> str:
    """A former name that is in use again means its new owner."""
    renamed = _read(kind)
    return renamed[name] if name in renamed and name not in in_use() else name
