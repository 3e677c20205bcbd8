"""A folder of the user's named things: runs, questions or graphs. Nothing that it holds is written over."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from hopscope.core.contract.errors import InputError
from hopscope.core.data import former_names, trash
from hopscope.core.runtime.files import (
    checked_name,
    file_digest,
    is_safe_name,
    replacing,
    unused_name,
    work_folder,
)


class NameTaken(InputError):
    """Saving would succeed with `overwrite`."""


class _AlreadySaved(Exception):
    pass


@dataclass(frozen=True)
class Cabinet:
    """Names that differ only in case count as one, as they do on Windows and macOS."""

    kind: str
    folder: str
    suffix: str
    built_in: Callable[[], Collection[str]]
    """Names that mean something else, in lower case."""
    advice: str = ""
    """For the command line, when a name is taken."""

    def path(self, name: str) -> Path:
        # What an earlier version saved opens, even under a name that is refused now.
        return self._root / f"{name if is_safe_name(name) else checked_name(name)}{self.suffix}"

    def names(self) -> list[str]:
        found = (path.name.removesuffix(self.suffix) for path in self._root.glob(f"*{self.suffix}"))
        return sorted(filter(is_safe_name, found))

    def current_name(self, name: str) -> str:
        return former_names.current_name(self.kind, name, lambda: (*self.names(), *self.built_in()))

    def check_free(self, name: str, overwrite: bool = False) -> None:
        if checked_name(name).lower() in self.built_in():
            raise InputError(f"{name!r} is a built-in name; choose another for the {self.kind}")
        if not overwrite and (holder := self._holder(name)):
            raise NameTaken(f"a {self.kind} named {holder!r} exists; choose another name", self.advice)

    @contextmanager
    def saving(self, name: str, overwrite: bool = False) -> Iterator[Path]:
        """Yield a draft path. What it replaces goes to the trash; saving the same again changes nothing."""
        self.check_free(name, overwrite=True)
        with self._lock(), suppress(_AlreadySaved), replacing(self.path(name)) as draft:
            yield draft
            if name in self.names() and file_digest(draft) == file_digest(self.path(name)):
                raise _AlreadySaved
            self.check_free(name, overwrite)
            if holder := self._holder(name):
                self._discard(holder)

    def rename(self, old: str, new: str) -> None:
        with self._lock():
            if old not in self.names():
                raise InputError(f"there is no {self.kind} named {old!r} any more")
            self.check_free(new, overwrite=self._holder(new) == old)
            self.path(old).rename(self.path(new))
            former_names.record(self.kind, old, new)

    def delete(self, name: str) -> None:
        with self._lock():
            if name in self.names():
                self._discard(name)

    def restore(self, entry: trash.Deleted) -> str:
        """Returns its name, which is numbered if another has taken the old one."""
        with self._lock():
            name = unused_name(entry.title, self.names())
            entry.file.rename(self.path(name))
        return name

    @property
    def _root(self) -> Path:
        return work_folder() / self.folder

    def _lock(self) -> FileLock:
        self._root.mkdir(parents=True, exist_ok=True)
        return FileLock(self._root / ".lock")

    def _holder(self, name: str) -> str | None:
        alike = [other for other in self.names() if other.casefold() == name.casefold()]
        return name if name in alike else next(iter(alike), None)

    def _discard(self, name: str) -> None:
        trash.put(trash.Deleted(self.kind, name, self.folder), self.path(name))
