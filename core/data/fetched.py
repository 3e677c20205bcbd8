"""Data that only one model needs, and that `hopscope fetch-data` downloads on request."""

from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import DataFolder, download_folder


def find_fetched(data: DataFolder, pattern: str) -> Path | None:
    """The file in the data folder, or else among the downloads."""
    return next(iter(data.find_all(pattern) + download_folder().find_all(pattern)), None)


def require_fetched(data: DataFolder, pattern: str, name: str) -> Path:
    if not data.path.is_dir():
        return data.require(pattern)
    if found := find_fetched(data, pattern):
        return found
    place = "the sample" if data.is_sample else data.path
    raise InputError(f"{place} has no {pattern}", f"run `hopscope fetch-data {name}`, or give --data DIR")
