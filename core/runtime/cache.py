"""Slow results, kept by content: the key is a hash of the input, the model, its settings and its code.

Results are looked up in the seed that ships in `assets/seed`, then in the user's cache, and are
computed only if both lack them. The cache can be deleted at any time. The seed ships with its code,
so its keys leave the code out, and a test checks that the two still agree.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from hopscope.core.runtime.batches import sliced
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.files import ASSETS, cache_folder, replacing
from hopscope.core.runtime.progress import batches

Item = TypeVar("Item")
SEED_FOLDER = ASSETS / "seed"
_KEYS_PER_QUERY = 5000
may_store: ContextVar[bool] = ContextVar("may_store", default=True)
"""False for a read-only server's visitors, whose results stay in bounded memory and off its disk."""
_in_memory: dict[tuple[str, bytes], bytes] = {}
_MAX_IN_MEMORY = 200_000
_asked: ContextVar["dict[Shelf, set[str]] | None"] = ContextVar("asked", default=None)


@dataclass(frozen=True)
class Shelf:
    """One kind of result. `version` names the data and the weights that it depends on."""

    kind: str
    version: str
    module: str = ""
    """The one that computes it."""
    precision: str = ""
    is_seeded: bool = False

    def seed_key(self, text: str) -> bytes:
        return _hashed(self.version, text)

    def key(self, text: str) -> bytes:
        return _hashed(self.version, code_version(self.module), self.precision, text)

    def find(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The results that are already known."""
        seed, keys = _seed(self.kind), {self.key(text): text for text in texts}
        if self.is_seeded and (asked := _asked.get()) is not None:
            asked.setdefault(self, set()).update(keys.values())
        held = {
            key: seed.get(self.seed_key(text)) or _in_memory.get((self.kind, key))
            for key, text in keys.items()
        }
        found = {keys[key]: value for key, value in held.items() if value is not None}
        rest = [key for key, value in held.items() if value is None]
        for some in sliced(rest, _KEYS_PER_QUERY):
            query = f"SELECT key, value FROM results WHERE key IN ({','.join('?' * len(some))})"
            found |= {keys[key]: value for key, value in self._execute(query, some)}
        return found

    def has_all(self, texts: Iterable[str]) -> bool:
        wanted = set(texts)
        return len(self.find(wanted)) == len(wanted)

    def get(
        self,
        items: Sequence[Item],
        name: Callable[[Item], str],
        compute: Callable[[Sequence[Item]], Sequence[bytes]],
        title: str,
        batch_size: int,
    ) -> list[bytes]:
        """Each item's result. Missing ones are stored batch by batch, so a stopped run resumes."""
        names = [name(item) for item in items]
        found = self.find(names)
        missing = {text: item for text, item in zip(names, items, strict=True) if text not in found}
        # Inputs of like length waste less on padding.
        for batch in batches(sorted(missing, key=len), batch_size, title):
            results = dict(zip(batch, compute([missing[text] for text in batch]), strict=True))
            rows = [(self.key(text), value) for text, value in results.items()]
            self._store(rows)
            found |= results
        return [found[text] for text in names]

    def get_json(
        self,
        items: Sequence[Item],
        name: Callable[[Item], str],
        compute: Callable[[Sequence[Item]], Sequence[Any]],
        title: str,
        batch_size: int,
    ) -> list[Any]:
        def encoded(batch: Sequence[Item]) -> list[bytes]:
            return [json.dumps(result).encode() for result in compute(batch)]

        return [json.loads(value) for value in self.get(items, name, encoded, title, batch_size)]

    def _store(self, rows: list[tuple[bytes, bytes]]) -> None:
        if may_store.get():
            self._execute("INSERT OR REPLACE INTO results VALUES (?, ?)", rows, many=True)
            return
        if len(_in_memory) > _MAX_IN_MEMORY:
            _in_memory.clear()
        _in_memory.update({(self.kind, key): value for key, value in rows})

    def _execute(self, query: str, values: Sequence[Any], many: bool = False) -> list[Any]:
        path = cache_folder() / "results" / f"{self.kind}.sqlite"
        if not many and not path.exists():  # Or a read-only visitor's look-up would make the file.
            return []
        try:
            return _execute(path, query, values, many)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise OSError(f"cannot use the cache {path}: {error}") from error
            path.unlink(missing_ok=True)
            return _execute(path, query, values, many)


def _hashed(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).digest()


@contextmanager
def writing_seed(folder: Path) -> Iterator[None]:
    """Write all that the block asks of the seeded shelves."""
    asked: dict[Shelf, set[str]] = {}
    token = _asked.set(asked)
    try:
        yield
    finally:
        _asked.reset(token)
    for shelf, texts in asked.items():
        rows = sorted((shelf.seed_key(text), value) for text, value in shelf.find(texts).items())
        table = pa.table({"key": [key for key, _ in rows], "value": [value for _, value in rows]})
        with replacing(folder / f"{shelf.kind}.parquet") as draft:
            pq.write_table(table, draft, compression="zstd", use_dictionary=False)


def _execute(path: Path, query: str, values: Sequence[Any], many: bool) -> list[Any]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        # A power cut may cost the cache, which is then rebuilt; waiting for the disk costs every run.
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")
        return (database.executemany if many else database.execute)(query, values).fetchall()


@cache
def _seed(kind: str) -> dict[bytes, bytes]:
    path = SEED_FOLDER / f"{kind}.parquet"
    if not path.exists():
        return {}
    table = pq.ParquetFile(path).read()
    return dict(zip(table["key"].to_pylist(), table["value"].to_pylist(), strict=True))
