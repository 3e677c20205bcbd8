"""The SQLite file that holds the user's notes, slices and tours. Clearing the cache never touches it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from hopscope.core.contract.errors import HopscopeError, InputError
from hopscope.core.runtime.files import work_folder

MAX_NAME_LENGTH = 80
# One list of statements for each schema version. A later version appends; it never edits these.
_MIGRATIONS = [
    [
        "CREATE TABLE notes (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT, wording TEXT, text "
        "TEXT, tags TEXT, written TEXT)",
        "CREATE TABLE slices (name TEXT PRIMARY KEY, filters TEXT)",
        "CREATE TABLE tour_steps (number INTEGER PRIMARY KEY AUTOINCREMENT, tour TEXT, place "
        "INTEGER, step TEXT)",
    ]
]


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    path = work_folder() / "notebook.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > len(_MIGRATIONS):
                raise InputError(f"{path} has format {version}; it needs a newer Hopscope")
            for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
                for statement in [*statements, f"PRAGMA user_version = {number}"]:
                    database.execute(statement)
            yield database
    except sqlite3.Error as error:
        raise HopscopeError(f"cannot use the notes in {path}: {error}") from error


def checked_title(kind: str, name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise InputError(f"a {kind} needs a name of up to {MAX_NAME_LENGTH} characters")
    return name.strip()
