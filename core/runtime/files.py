"""Where Hopscope keeps things, and how it writes them: whole or not at all."""

import hashlib
import itertools
import json
import os
import re
import shutil
import tempfile
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from hopscope.core.contract.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
ASSETS = ROOT / "assets"
CHECKPOINTS = ROOT / "checkpoints"
_DRAFT, _DRAFT_SECONDS = ".draft-hopscope-", 24 * 3600
_NAME_LENGTH, _IN_NAMES = 60, r"\w .+()'-"
# Windows keeps these for devices, whatever follows a dot, and drops a dot at the end.
_NOT_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) ?(\..*)?|.*\.", re.IGNORECASE)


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
    """It stays inside its folder, is not hidden, and has no space that a reader would miss."""
    return bool(re.fullmatch(rf"[^\W_][{_IN_NAMES}]{{,{_NAME_LENGTH - 1}}}", name)) and "  " not in f"{name} "


def checked_name(name: str) -> str:
    """A name for something new, which every system can store."""
    if not is_safe_name(name):
        raise InputError(
            f"{name!r} cannot be a name; start with a letter or digit, and use up to {_NAME_LENGTH} "
            "letters, digits, single spaces and . - _ + ( ) '"
        )
    if _NOT_ON_WINDOWS.fullmatch(name):
        raise InputError(f"{name!r} cannot be a name, as Windows could not store it; choose another")
    return name


def name_from(file_name: str) -> str:
    """The name that a file suggests.

    >>> name_from("_my run: 2 (1).jsonl.gz"), name_from("v1.5.csv")
    ('my run 2 (1)', 'v1.5')
    """
    stem = re.sub(r"(\.[A-Za-z]\w{,7}){1,2}$", "", unicodedata.normalize("NFC", file_name))
    words = " ".join(re.sub(rf"[^{_IN_NAMES}]|^[\W_]+", " ", stem).split())
    return words[:_NAME_LENGTH].rstrip(". ") or "upload"


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number if it is taken.

    >>> unused_name("mine", ["Mine", "mine (2)"])
    'mine (3)'
    """
    used = {other.casefold() for other in taken}
    numbered = (f"{name[: _NAME_LENGTH - 6].rstrip()} ({number})" for number in itertools.count(2))
    return next(offer for offer in itertools.chain([name], numbered) if offer.casefold() not in used)


def megabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"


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
