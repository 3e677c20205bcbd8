"""Pretrained models from huggingface.co. The network is used once, when a model is first needed."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hopscope.core.contract.errors import DownloadError
from hopscope.core.runtime.files import megabytes
from hopscope.core.runtime.progress import report

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# A model has one of each, and the first that it has is used.
VOCABULARIES = (
    "tokenizer.json",
    "vocab.txt",
    "vocab.json",
    "spiece.model",
    "spm.model",
    "sentencepiece.bpe.model",
    "tokenizer.model",
)
_SECONDS_TO_TIDY_UP = 10
SHARDS = ".index.json"
WEIGHTS = tuple(name + end for name in ("model.safetensors", "pytorch_model.bin") for end in ("", SHARDS))


def quieten_transformers() -> None:
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()


@dataclass(frozen=True)
class HubModel:
    """Pinned to a revision, because our weights and cached results depend on it."""

    name: str
    revision: str
    size: int
    """In bytes; 0 where it is not known."""
    has_weights: bool = True
    """False where only the tokenizer is wanted."""

    @property
    def version(self) -> str:
        return f"{self.name}@{self.revision}"

    def local_folder(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        config = try_to_load_from_cache(self.name, "config.json", revision=self.revision)
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
        has_tokenizer = any((folder / file).exists() for file in VOCABULARIES)
        return folder if has_tokenizer and (not self.has_weights or _holds_weights(folder)) else None

    def folder(self) -> Path:
        if found := self.local_folder():
            return found
        if not may_download.get()(self):
            raise DownloadNeeded(self)
        return self._download()

    def load(self, kind: Any, **options: Any) -> Any:
        return load_pretrained(kind, self, **options)

    def _download(self) -> Path:
        from huggingface_hub.constants import HF_HUB_CACHE

        title = f"Downloading {self.name}" + (f" ({megabytes(self.size)})" if self.size else "")
        command = [sys.executable, "-P", "-m", f"{__package__}.hub_transfer", HF_HUB_CACHE]
        command += [self.name, self.revision, str(self.has_weights)]
        cause = "it has no tokenizer or no weights that Hopscope can read"
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
        ) as transfer:
            try:
                for line in transfer.stdout or ():
                    if counts := re.fullmatch(r"(\d+) (\d+)\n", line):
                        total = max(self.size, int(counts[2]), 1)
                        report(title, min(int(counts[1]), total - 1), total)
                    else:
                        cause = line.strip()
            finally:
                transfer.terminate()
                with suppress(subprocess.TimeoutExpired):
                    transfer.wait(_SECONDS_TO_TIDY_UP)
                transfer.kill()
        if not (folder := self.local_folder()):
            raise DownloadError(f"could not download {self.name} from huggingface.co: {cause}")
        report(title, 1, 1)
        return folder


def _holds_weights(folder: Path) -> bool:
    found = next((folder / file for file in WEIGHTS if (folder / file).exists()), None)
    if found and found.name.endswith(SHARDS):
        return all(
            (folder / shard).exists() for shard in json.loads(found.read_bytes())["weight_map"].values()
        )
    return found is not None


def load_pretrained(kind: Any, source: HubModel | Path, **options: Any) -> Any:
    """The model or tokenizer of this transformers class. No code of the model's is run."""
    folder = source.folder() if isinstance(source, HubModel) else source
    quieten_transformers()
    return kind.from_pretrained(folder, local_files_only=True, trust_remote_code=False, **options)


class DownloadNeeded(DownloadError):
    def __init__(self, model: HubModel) -> None:
        super().__init__(
            f"this needs {model.name}, a download of {megabytes(model.size)} from huggingface.co"
        )
        self.model = model


may_download: ContextVar[Callable[[HubModel], bool]] = ContextVar("may_download", default=lambda model: True)
"""The dashboard's pages refuse, and ask the viewer."""

MINILM = HubModel(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91_300_000
)
FLAN_SMALL = HubModel("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", 310_300_000)
FLAN_BASE = HubModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 992_800_000)
FLAN_LARGE = HubModel("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3_135_100_000)
