"""Read zip and tar archives."""

import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from hopscope.core.contract.errors import DownloadError
from hopscope.core.runtime.files import is_safe_name, replacing


def unpack(archive: Path, inside: str, target: Path) -> None:
    """Make `target` of the plain files that lie directly in the archive's folder `inside`.

    Links, subfolders and odd names are skipped, so nothing can be written anywhere else.
    """
    with replacing(target) as draft:
        draft.mkdir()
        for path, content in plain_files(archive):
            folder, _, name = path.removeprefix("./").rpartition("/")
            if (folder or ".") == inside and is_safe_name(name):
                with (draft / name).open("wb") as file:
                    shutil.copyfileobj(content, file)
        if not any(draft.iterdir()):
            raise DownloadError(f"the archive of {target.name} holds no files in {inside}")


def plain_files(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            yield from ((name, zipped.open(name)) for name in zipped.namelist())
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content
