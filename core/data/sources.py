"""Which data to use. The sample, the downloads and a user's folder all share one layout."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.data.datasets import COMMONSENSEQA, DATASETS, Dataset, find_dataset
from hopscope.core.data.text_files import OPENERS
from hopscope.core.runtime.files import ASSETS, replacing, work_folder


@dataclass(frozen=True)
class DataFolder:
    path: Path
    dataset: Dataset = COMMONSENSEQA

    @property
    def is_sample(self) -> bool:
        return self.path == SAMPLE.path

    def find_all(self, pattern: str) -> list[Path]:
        """The files that match, compressed or not."""
        return [path for suffix in ("", *OPENERS) for path in sorted(self.path.glob(pattern + suffix))]

    def require(self, pattern: str) -> Path:
        if not self.path.is_dir():
            raise InputError(
                f"the data folder {self.path} does not exist", "give --data DIR, or --data sample"
            )
        if found := self.find_all(pattern):
            return found[0]
        advice = "get the real data with `hopscope prepare --download`" if self.is_sample else ""
        raise InputError(f"{'the sample' if self.is_sample else self.path} has no {pattern}", advice)

    def split(self, name: str) -> Path:
        return self.require(self.dataset.pattern.format(name))

    def find_split(self, name: str) -> list[Path]:
        return self.find_all(self.dataset.pattern.format(name))

    @property
    def dev_title(self) -> str:
        return "the sample" if self.is_sample else f"{self.dataset.title}’s dev set"

    @property
    def datasets(self) -> list[Dataset]:
        """Those whose dev set the folder holds."""
        return [dataset for dataset in DATASETS.values() if self.find_all(dataset.pattern.format("dev"))]

    @property
    def conceptnet(self) -> Path:
        return self.require("conceptnet/*assertions*.csv")


SAMPLE = DataFolder(ASSETS / "sample")


def download_folder() -> DataFolder:
    return DataFolder(work_folder() / "downloads")


def choose_folder(given: Path | str | None = None) -> Path:
    """The folder given, else `HOPSCOPE_DATA`, else the one used last, else the sample."""
    named = str(given or os.environ.get("HOPSCOPE_DATA") or _remembered() or "sample")
    return SAMPLE.path if named == "sample" else Path(named).expanduser().resolve()


def choose_data(given: Path | str | None = None, dataset: str | None = None) -> DataFolder:
    """With no dataset named, it is the first that the folder holds."""
    path = choose_folder(given)
    datasets = [find_dataset(dataset)] if dataset else DataFolder(path).datasets
    return DataFolder(path, *datasets[:1])


def remember(data: DataFolder) -> None:
    named = "sample" if data.is_sample else str(data.path)
    if named != (_remembered() or "sample"):
        with replacing(_settings_file()) as draft:
            draft.write_text(json.dumps({"format": 1, "data": named}), encoding="utf-8")


def _settings_file() -> Path:
    return work_folder() / "settings.json"


def _remembered() -> str | None:
    try:
        return str(json.loads(_settings_file().read_bytes())["data"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
