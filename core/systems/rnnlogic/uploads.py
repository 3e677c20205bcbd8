"""Triples that the user has uploaded. Each graph is a folder, as `--dataset` takes one."""

import shutil
from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import OPENERS
from hopscope.core.runtime.files import checked_name, file_digest, is_safe_name, replacing, work_folder
from hopscope.core.systems.rnnlogic.data import NAMED
from hopscope.core.systems.rnnlogic.knowledge import Knowledge


def uploaded_graphs() -> dict[str, Path]:
    return {
        path.name: path for path in sorted((work_folder() / "graphs").glob("*")) if is_safe_name(path.name)
    }


def save_graph(name: str, file: Path) -> None:
    """It is kept only if its rules can be learned."""
    folder = work_folder() / "graphs" / checked_name(name)
    if name.lower() in NAMED:
        raise InputError(f"{name!r} is a built-in graph's name; choose another")
    if folder.exists():
        if file_digest(file) not in map(file_digest, folder.iterdir()):
            raise InputError(f"other triples are saved as {name!r}; choose another name")
        return
    Knowledge("", {"train": file}).rules_file()
    with replacing(folder) as draft:
        draft.mkdir()
        shutil.copyfile(file, draft / f"train.txt{file.suffix * (file.suffix.lower() in OPENERS)}")
