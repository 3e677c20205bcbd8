"""Fetch the official data: resumable, checked, and in place only when whole."""

import re
import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tarfile import TarError
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from zipfile import BadZipFile

from filelock import FileLock

from hopscope.core.contract.errors import DownloadError
from hopscope.core.data.archives import plain_files, unpack
from hopscope.core.data.sources import download_folder
from hopscope.core.data.transfer import transfer
from hopscope.core.runtime.files import file_digest, megabytes, replacing
from hopscope.core.runtime.progress import report

USE_A_FOLDER = "try again, or put the files in a folder and start with --data FOLDER"


@dataclass(frozen=True)
class Download:
    path: str
    url: str
    size: int
    checksum: str
    algorithm: str = "sha256"
    size_error: float = 0.0
    """The share by which `size` may be off, where the publisher gives it only roughly."""
    inside: str = ""
    """For an archive: the folder in it whose files become `path`."""
    advice: str = USE_A_FOLDER
    is_optional: bool = False
    """Browsing works without it."""
    mirrors: tuple[str, ...] = ()
    """Other sources of the same bytes, tried in turn when `url` fails."""

    @property
    def file_name(self) -> str:
        return Path(urlsplit(self.url).path if self.inside else self.path).name


_QUESTIONS = "https://s3.amazonaws.com/commensenseqa/"  # The bucket is spelt so.
OFFICIAL_TITLES = "CommonsenseQA, OpenBookQA, ConceptNet 5.7, CoS-E, WordNet and PropBank"
OFFICIAL = (
    Download(
        "commonsenseqa/dev_rand_split.jsonl",
        _QUESTIONS + "dev_rand_split.jsonl",
        471_653,
        "3210497fdaae614ac085d9eb873dd7f4d49b6f965a93adadc803e1229fd8a02a",
    ),
    Download(
        "commonsenseqa/train_rand_split.jsonl",
        _QUESTIONS + "train_rand_split.jsonl",
        3_785_890,
        "58ffa3c8472410e24b8c43f423d89c8a003d8284698a6ed7874355dedd09a2fb",
        is_optional=True,
    ),
    Download(
        "commonsenseqa/inhouse_split_qids.txt",
        "https://raw.githubusercontent.com/INK-USC/MHGRN/"
        "e199dcb0fd820c47c73dc992f97e793fd28c4a7c/data/csqa/inhouse_split_qids.txt",
        280_716,
        "bc24a08c60927c72510e2f046929178b6baf9f9b26b3ac103b63bcff8f4d1d6b",
        is_optional=True,
    ),
    Download(
        "commonsenseqa/cos-e/cose_dev_v1.11_processed.jsonl",
        "https://raw.githubusercontent.com/salesforce/cos-e/"
        "fd0cafcc3e30fd24e3e1742934e8fcbf677315c9/data/v1.11/cose_dev_v1.11_processed.jsonl",
        200_867,
        "a8367c94901ba249e48bcec76eaff9e7b91cec0f0e4d94879975d7d1b952bc41",
        is_optional=True,
    ),
    Download(
        "conceptnet/conceptnet-assertions-5.7.0.csv.gz",
        "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
        497_963_447,
        "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e",
    ),
    Download(
        "openbookqa",
        "https://ai2-public-datasets.s3.amazonaws.com/open-book-qa/OpenBookQA-V1-Sep2018.zip",
        1_446_098,
        "82368cf05df2e3b309c17d162e10b888b4d768fad6e171e0a041954c8553be46",
        inside="OpenBookQA-V1-Sep2018/Data/Main",
        is_optional=True,
    ),
    Download(
        "corpus/wordnet",
        "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz",
        11_537_239,
        "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52",
        inside="WordNet-3.0/dict",
        is_optional=True,
    ),
)


def missing_downloads() -> list[Download]:
    return [item for item in OFFICIAL if not (download_folder().path / item.path).exists()]


def download_all(items: Sequence[Download]) -> None:
    for item in items:
        download(item, download_folder().path / item.path)


def download(item: Download, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.part{Path(item.file_name).suffix if item.inside else ''}")
    with FileLock(target.with_name(f".{target.name}.lock")):
        if target.exists():
            return
        causes = []
        for url in (item.url, *item.mirrors):
            try:
                _complete(item, url, partial)
                break
            except DownloadError as error:
                causes.append(str(error))
        else:
            raise DownloadError(f"could not download {item.file_name}: {', and '.join(causes)}", item.advice)
        if item.inside:
            unpack(partial, item.inside, target)
            partial.unlink()
        else:
            partial.replace(target)


def _complete(item: Download, url: str, partial: Path) -> None:
    partial.touch()
    is_resumed, slack = partial.stat().st_size > 0, int(item.size * item.size_error)
    title = f"Downloading {item.file_name} ({megabytes(item.size)})"
    sizes = range(item.size - slack, item.size + slack + 1)
    transfer(url, partial, sizes, lambda done: report(title, min(done, item.size), item.size))
    if file_digest(partial, item.algorithm) != item.checksum:
        partial.unlink()
        if not is_resumed:
            raise DownloadError(f"the file from {urlsplit(url).hostname} has the wrong checksum")
        _complete(item, url, partial)  # The fault may lie in the earlier bytes.


def read_archive(url: str, wanted: str) -> dict[str, bytes]:
    """The files whose paths match, from an archive that has no checksum.

    GitHub does not promise the same archive bytes twice, so `write_checked` checks what is made of them.
    """
    name = url.split("/")[-3]
    with TemporaryDirectory() as folder:
        archive = Path(folder, Path(url).name)
        archive.touch()
        try:
            transfer(url, archive, range(sys.maxsize), lambda done: report(f"Downloading {name}"))
            report(f"Downloading {name}", 1, 1)
            return {path: file.read() for path, file in plain_files(archive) if re.search(wanted, path)}
        except DownloadError as error:
            raise DownloadError(f"could not download {name}: {error}", USE_A_FOLDER) from None
        except (TarError, BadZipFile, EOFError, zlib.error):
            raise DownloadError(f"{url} arrived damaged", USE_A_FOLDER) from None


def write_checked(path: Path, text: str, sha256: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
        if file_digest(draft) != sha256:
            raise DownloadError(f"{path.name} arrived with the wrong checksum", USE_A_FOLDER)
