"""The SQLite file that holds the user's notes, slices and tours. Clearing the cache never touches it."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from hopscope.core.contract.errors import HopscopeError, InputError
from hopscope.core.data import trash
from hopscope.core.runtime.files import replacing, work_folder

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
_JSON_COLUMNS = {"notes": "tags", "slices": "filters", "tour_steps": "step"}
# A missing table is SQLITE_ERROR, and text that cannot be decoded has no code.
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, None)


class NotebookError(HopscopeError):
    """Pages go on without the notes."""


class DamagedNotebook(NotebookError):
    def __init__(self) -> None:
        super().__init__(
            "the file of your notes, slices and tours is damaged, so they are not shown; "
            "“Repair the notebook” on the Data page saves what can be read"
        )


def notebook_file() -> Path:
    return work_folder() / "notebook.sqlite"


@contextmanager
def transaction(path: Path | None = None) -> Iterator[sqlite3.Connection]:
    path = path or notebook_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > len(_MIGRATIONS):
                raise NotebookError(f"{path} has format {version}; it needs a newer Hopscope")
            for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
                for statement in [*statements, f"PRAGMA user_version = {number}"]:
                    database.execute(statement)
            yield database
    except (sqlite3.Error, json.JSONDecodeError) as error:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGE_CODES:
            raise DamagedNotebook from error
        raise NotebookError(f"cannot use the notes in {path}: {error}") from error


def discard(database: sqlite3.Connection, entry: trash.Deleted, column: str, value: str | int) -> None:
    """Move the rows that have this value from the entry's table to the trash."""
    rows = f"FROM {entry.home} WHERE {column} = ?"
    if found := database.execute(f"SELECT * {rows}", (value,)).fetchall():
        trash.put(replace(entry, rows=found))
        database.execute(f"DELETE {rows}", (value,))


def unused_number(database: sqlite3.Connection, table: str, number: object) -> object:
    """A restored row takes its old number, and so its old place, unless a repair has given that away."""
    return (
        None if database.execute(f"SELECT 1 FROM {table} WHERE number = ?", (number,)).fetchone() else number
    )


def is_damaged() -> bool:
    try:
        with transaction() as database:
            for table, column in _JSON_COLUMNS.items():
                for *_, text in database.execute(f"SELECT *, {column} FROM {table}"):
                    json.loads(text or "")
            return bool(database.execute("PRAGMA integrity_check").fetchone() != ("ok",))
    except DamagedNotebook:
        return True


def repair() -> tuple[Path, int] | None:
    """Start a notebook with every row that can be read. Returns where the old file is kept, and how many."""
    path = notebook_file()
    kept = path.with_stem(f"notebook-damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}")
    with FileLock(path.with_suffix(".lock")):
        if not is_damaged():  # An earlier click has repaired it.
            return None
        with replacing(kept) as draft:
            shutil.copyfile(path, draft)
        with replacing(path) as draft, transaction(draft) as database:
            for table, row in _readable_rows(kept):
                database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
            count = database.total_changes
    return kept, count


def _readable_rows(path: Path) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Each row is asked for alone, since a scan ends at the first damaged page."""
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA writable_schema = ON")  # Or a file that was cut short is refused whole.
        for table, column in _JSON_COLUMNS.items():
            query = f"SELECT * FROM {table} WHERE rowid = ? AND json_valid({column})"
            # Deleted rows leave gaps, so the numbers run past the count that the file could hold.
            for number in range(10_000 + path.stat().st_size // 50):
                with suppress(sqlite3.Error):
                    yield from ((table, row) for row in database.execute(query, (number,)).fetchall())


def checked_title(kind: str, name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise InputError(f"a {kind} needs a name of up to {MAX_NAME_LENGTH} characters")
    return name.strip()
