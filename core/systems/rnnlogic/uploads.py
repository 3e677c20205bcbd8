"""Triples that the user has uploaded. Each graph is a folder, as `--dataset` takes one."""

import shutil
from pathlib import Path

from hopscope.core.data.cabinet import Cabinet
from hopscope.core.data.text_files import OPENERS
from hopscope.core.runtime.files import file_digest
from hopscope.core.systems.rnnlogic.data import NAMED
from hopscope.core.systems.rnnlogic.knowledge import Knowledge

CABINET = Cabinet("graph", "graphs", "", NAMED.keys)


def uploaded_graphs() -> dict[str, Path]:
    return {name: CABINET.path(name) for name in CABINET.names()}


def save_graph(name: str, file: Path, overwrite: bool = False, device: str | None = None) -> None:
    """It is kept only if its rules can be learned, so a name that is taken is refused before that."""
    if file_digest(file) in map(file_digest, CABINET.path(name).glob("*")):
        return
    CABINET.check_free(name, overwrite)
    Knowledge("", {"train": file}).rules_file(device)
    with CABINET.saving(name, overwrite) as draft:
        draft.mkdir()
        shutil.copyfile(file, draft / f"train.txt{file.suffix if file.suffix.lower() in OPENERS else ''}")
