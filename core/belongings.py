"""All that the user has stored under a name, and the way back from the trash for anything deleted."""

from collections.abc import Callable
from typing import NamedTuple

from filelock import FileLock

from hopscope.core.analysis.notebook import restore_note, restore_slice
from hopscope.core.analysis.runs import RUNS
from hopscope.core.data import trash
from hopscope.core.data.uploads import QUESTION_FILES
from hopscope.core.runtime.files import work_folder
from hopscope.core.systems import catalog
from hopscope.core.tours import stored as tours


class Kind(NamedTuple):
    names: Callable[[], list[str]]
    current_name: Callable[[str], str]
    rename: Callable[[str, str], None]
    delete: Callable[[str], None]


_CABINETS = [QUESTION_FILES, *(uploads.CABINET for uploads in catalog.parts("uploads"))]
KINDS = {c.kind: Kind(c.names, c.current_name, c.rename, c.delete) for c in _CABINETS} | {
    RUNS.kind: Kind(RUNS.names, RUNS.current_name, tours.rename_run, RUNS.delete),
    "tour": Kind(tours.tour_names, tours.current_name, tours.rename_tour, tours.delete_tour),
}
_RESTORERS: dict[str, Callable[[trash.Deleted], str]] = {
    "notes": restore_note,
    "slices": restore_slice,
    "tour_steps": tours.restore_steps,
} | {cabinet.folder: cabinet.restore for cabinet in (RUNS, *_CABINETS)}


def restore(key: str) -> str | None:
    """Bring an entry of the trash back, once. Returns its new name, if another has taken the old one."""
    with FileLock(work_folder() / "trash.lock"):
        for entry in trash.entries():
            if entry.key == key:
                name = _RESTORERS[entry.home](entry)
                trash.forget(entry)
                return None if name == entry.title else name
    return None
