"""Pretrained models from huggingface.co. The network is used once, when a model is first needed."""

import io
import os
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hopscope.core.contract.errors import DownloadError
from hopscope.core.data.downloads import megabytes
from hopscope.core.runtime.progress import current_listener

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
_FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")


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

    @property
    def version(self) -> str:
        return f"{self.name}@{self.revision}"

    def local_folder(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        paths = [try_to_load_from_cache(self.name, file, revision=self.revision) for file in _FILES]
        return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None

    def folder(self) -> Path:
        if found := self.local_folder():
            return found
        if not may_download.get()(self):
            raise DownloadNeeded(self)
        return self._download()

    def load(self, kind: Any, **options: Any) -> Any:
        """The model or tokenizer of this transformers class."""
        folder = self.folder()
        quieten_transformers()
        return kind.from_pretrained(folder, **options)

    def _download(self) -> Path:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        title, size, listener = (
            f"Downloading {self.name} ({megabytes(self.size)})",
            self.size,
            current_listener(),
        )

        class Relay(tqdm):
            def __init__(self, *arguments: Any, **options: Any) -> None:
                super().__init__(initial=options.get("initial", 0), file=io.StringIO())

            def display(self, *arguments: Any, **options: Any) -> None:
                listener(title, min(int(self.n), size - 1), size)

        listener(title, 0, size)
        try:
            paths = [hf_hub_download(self.name, f, revision=self.revision, tqdm_class=Relay) for f in _FILES]
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise DownloadError(f"could not download {self.name} from huggingface.co: {cause}") from None
        listener(title, size, size)
        return Path(paths[0]).parent


class DownloadNeeded(DownloadError):
    def __init__(self, model: HubModel) -> None:
        super().__init__(
            f"this needs {model.name}, a download of {megabytes(model.size)} from huggingface.co"
        )
        self.model = model


may_download: ContextVar[Callable[[HubModel], bool]] = ContextVar("may_download", default=lambda model: True)
"""The dashboard narrows this, so that it asks before a large download."""

MINILM = HubModel(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91_300_000
)
FLAN_SMALL = HubModel("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", 310_300_000)
FLAN_BASE = HubModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 992_800_000)
FLAN_LARGE = HubModel("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3_135_100_000)
