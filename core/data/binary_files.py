"""The rows of Parquet, of Excel's workbooks and of zipped JSON, each through its library."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hopscope.core.contract.errors import InputError
from hopscope.core.data.delimited import Rows
from hopscope.core.data.text_files import check_size, opened

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # Inspect packs its logs with Zstandard.


@contextmanager
def _damaged(path: Path, kind: str) -> Iterator[None]:
    """The libraries of binary formats raise errors of every class."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception:
        raise InputError(f"{path.name} is cut off or damaged: it does not open as {kind}") from None


def parquet_rows(path: Path) -> Iterator[tuple[int, Any]]:
    import pyarrow.parquet as pq

    with opened(path) as file, _damaged(path, "Parquet"):
        table = pq.ParquetFile(file)
        check_size(
            path, sum(table.metadata.row_group(n).total_byte_size for n in range(table.num_row_groups))
        )
        batches = table.iter_batches(64, use_threads=False)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


def json_members(path: Path, names: list[str]) -> Iterator[tuple[int, Any]]:
    with opened(path) as file, _damaged(path, "an Inspect log"), zipfile.ZipFile(file) as archive:
        yield from enumerate((json.loads(archive.read(name)) for name in names), 1)


@contextmanager
def workbook(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook

    with opened(path) as file, _damaged(path, "a workbook"):
        yield load_workbook(file, read_only=True, data_only=True)


def sheet_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # Some writers state a wrong size.
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cells := ["" if cell is None else str(cell).strip() for cell in row]):
            yield number, cells


def member_sizes(path: Path) -> dict[str, int]:
    """Of a zip archive, unpacked."""
    with opened(path) as file, _damaged(path, "a workbook or an Inspect log"):
        sizes = {member.filename: member.file_size for member in zipfile.ZipFile(file).infolist()}
    check_size(path, sum(sizes.values()))
    return sizes
