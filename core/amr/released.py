"""amrlib's released parser, and what `--parser` may name."""

import json
from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.data.downloads import Download, download
from hopscope.core.runtime.files import work_folder

NAME = "amrlib"
_MODEL = "parse_xfm_bart_base-v0_1_0"
# The release's page gives an MD5 sum, and its size only as "492 MB".
RELEASE = Download(
    f"parsers/model_{_MODEL}",
    f"https://github.com/bjascob/amrlib-models/releases/download/{_MODEL}/model_{_MODEL}.tar.gz",
    516_000_000,
    "f8eb889468f4d0c3c0677fc910fb2240",
    algorithm="md5",
    size_error=0.1,
    inside=f"model_{_MODEL}",
    advice="try again, or unpack the archive yourself and give its folder to --parser",
)
_SEQUENCE_MODELS = (".parse_xfm.inference", ".parse_t5.inference")


def download_parser() -> Path:
    download(RELEASE, folder := work_folder() / RELEASE.path)
    return folder


def find_parser(given: Path | str | None) -> Path | None:
    """The file or folder of the parser named, or None for the shipped one."""
    if not given:
        return None
    path = work_folder() / RELEASE.path if given == NAME else Path(given).expanduser()
    if given == NAME and not path.exists():
        raise InputError("amrlib's parser is not here yet", "get it with `hopscope fetch-parser`")
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_dir():
        _check_kind(path)
    return path


def _check_kind(folder: Path) -> None:
    try:
        module = json.loads((folder / "amrlib_meta.json").read_bytes())["inference_module"]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} is not an amrlib model: it has no readable amrlib_meta.json") from None
    if module not in _SEQUENCE_MODELS:
        raise InputError(
            f"{folder} is a model for {module!r}; give one of amrlib's parse_xfm or parse_t5 kind"
        )
