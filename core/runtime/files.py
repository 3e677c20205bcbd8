"""Where Hopscope keeps things, and how it writes them: whole or not at all."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from hopscope.core.contract.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
ASSETS = ROOT / "assets"
CHECKPOINTS = ROOT / "checkpoints"
_DRAFT, _DRAFT_SECONDS = ".draft-hopscope-", 24 * 3600


def source_text(*names: str) -> str:
    """Hopscope's own style sheets or scripts, joined."""
    return "".join((ROOT / name).read_text(encoding="utf-8") for name in names)


def cache_folder() -> Path:
    """Holds only what Hopscope can compute again."""
    home = os.environ.get("HOPSCOPE_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("hopscope")


def work_folder() -> Path:
    """Holds what belongs to the user: settings, downloads, uploads and trained weights."""
    home = os.environ.get("HOPSCOPE_HOME")
    return Path(home).expanduser() / "work" if home else platformdirs.user_data_path("hopscope")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft path, for a file or a new folder. It becomes `target` only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    for abandoned in target.parent.glob(f"{_DRAFT}*"):  # By a writer that was killed.
        with suppress(OSError):
            if time.time() - abandoned.stat().st_mtime > _DRAFT_SECONDS:
                shutil.rmtree(abandoned)
    scratch = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=target.parent))
    try:
        yield scratch / target.name
        for file in _files_of(scratch / target.name):
            with file.open("r+b") as written:
                os.fsync(written.fileno())  # Or a power cut could leave the new name on an empty file.
        (scratch / target.name).replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def is_safe_name(name: str) -> bool:
    """Safe as a file name on every system, and in a URL."""
    return bool(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,59}", name))


def checked_name(name: str) -> str:
    if not is_safe_name(name):
        raise InputError(f"{name!r} cannot be a name; use up to 60 letters, digits, dots and hyphens")
    return name


def digest(*parts: object) -> str:
    """A short key for JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def _files_of(path: Path) -> list[Path]:
    return sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]


def file_stamp(path: Path) -> str:
    """Changes whenever the file does, or a file directly in the folder, and costs no reading."""
    if path.is_dir():
        return digest(*map(file_stamp, _files_of(path)))
    status = path.stat()
    return f"{path.absolute()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    """The hash of a file's content, or of the files directly in a folder."""
    if path.is_dir():
        return digest({file.name: file_digest(file, algorithm) for file in _files_of(path)})
    return _file_digest(path, file_stamp(path), algorithm)


@cache
def _file_digest(path: Path, stamp: str, algorithm: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()
