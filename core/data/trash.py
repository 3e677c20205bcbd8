"""What the user has deleted or replaced. It stays here until they bring it back or empty the trash.

An entry is a folder: a description, and the file that was deleted or the notebook's rows.
"""

import json
import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from uuid import uuid4

from hopscope.core.contract.checked_json import load
from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.files import replacing, work_folder


@dataclass(frozen=True)
class Deleted:
    kind: str
    title: str
    home: str
    """The notebook's table, or the folder, that it came from."""
    owner: str = ""
    """A note's question, or a step's tour."""
    rows: list[list[str | int]] = field(default_factory=list)
    seconds: float = field(default_factory=time.time)
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def file(self) -> Path:
        return _folder() / self.key / "content"


def _folder() -> Path:
    return work_folder() / "trash"


def put(entry: Deleted, file: Path | None = None) -> None:
    """Described first, so that no file lies in the trash unlisted."""
    with replacing(entry.file.with_name("about.json")) as draft:
        draft.write_text(json.dumps(asdict(entry)), encoding="utf-8")
    if file:
        shutil.move(file, entry.file)


def entries() -> list[Deleted]:
    """The latest first."""
    found = []
    for about in _folder().glob("*/about.json"):
        with suppress(OSError, InputError):  # Another viewer took it just now, or it is damaged.
            found.append(load(Deleted, about.read_bytes(), "the trash"))
    whole = (entry for entry in found if entry.rows or entry.file.exists())
    return sorted(whole, key=lambda entry: entry.seconds, reverse=True)


def forget(entry: Deleted) -> None:
    shutil.rmtree(entry.file.parent, ignore_errors=True)
