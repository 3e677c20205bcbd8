"""What PropBank says a frame such as `live-01` means, and what its numbered roles are."""

import csv
import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from hopscope.core.data.downloads import read_archive, write_checked
from hopscope.core.data.fetched import find_fetched
from hopscope.core.data.sources import DataFolder, download_folder
from hopscope.core.data.text_files import read_text

TABLE = "amr/propbank-frames.tsv"
ARCHIVE_URL = (
    "https://github.com/propbank/propbank-frames/archive/c66e0ccf28b53f00051b187db83e937b5bee2e32.zip"
)
ARCHIVE_SIZE = 9_500_000
TABLE_SHA256 = "75c01f20d19607b602e34d98fa23e51372385dbea93cbef142df771affeb6086"
_ROLES = [f"ARG{number}" for number in range(12)]


@dataclass(frozen=True)
class Sense:
    definition: str
    roles: dict[str, str]


def downloaded_table() -> Path:
    return download_folder().path / TABLE


def find_senses(data: DataFolder) -> dict[str, Sense]:
    """From the data folder, or else from the download. Empty if there is neither."""
    found = find_fetched(data, TABLE)
    return _read_senses(found) if found else {}


@cache
def _read_senses(path: Path) -> dict[str, Sense]:
    rows = csv.DictReader(io.StringIO(read_text(path)), delimiter="\t", quoting=csv.QUOTE_NONE)
    return {
        row["frame"]: Sense(
            row.get("definition") or "", {role: row[role] for role in _ROLES if row.get(role)}
        )
        for row in rows
        if row.get("frame")
    }


def download_senses() -> None:
    if not downloaded_table().exists():
        write_checked(downloaded_table(), senses_table(read_archive(ARCHIVE_URL, r"\.xml$")), TABLE_SHA256)


def senses_table(files: dict[str, bytes]) -> str:
    rows = {}
    for name in sorted(files):
        try:
            rolesets = ElementTree.fromstring(files[name]).iter("roleset")
        except ElementTree.ParseError:
            continue
        for roleset in rolesets:
            frame = roleset.attrib["id"].replace(".", "-").replace("_", "-")
            roles = {f"ARG{role.get('n')}": role.get("descr", "") for role in roleset.iter("role")}
            cells = [frame, roleset.get("name", ""), *(roles.get(role, "") for role in _ROLES)]
            rows[frame] = "\t".join(" ".join(cell.split()) for cell in cells)
    return "\n".join(["\t".join(["frame", "definition", *_ROLES]), *sorted(rows.values())]) + "\n"
