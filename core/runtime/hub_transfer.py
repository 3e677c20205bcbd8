"""Put a hub model in the hub's cache. This runs as a process, which unlike Xet's threads can be stopped.

It prints the bytes that have arrived and that are expected five times a second, and last of all any error.
"""

import io
import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from tqdm import tqdm

from hopscope.core.runtime.hub import SHARDS, VOCABULARIES, WEIGHTS

_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_bars: list[tqdm] = []


class _Counter(tqdm):
    def __init__(self, *arguments: Any, total: int | None = None, initial: int = 0, **options: Any) -> None:
        super().__init__(total=total, initial=initial, file=io.StringIO(), disable=False)
        _bars.append(self)


def transfer(cache: str, name: str, revision: str, has_weights: bool) -> None:
    """The files by which `HubModel.local_folder` knows a whole model come last."""
    options: dict[str, Any] = {"cache_dir": cache, "tqdm_class": _Counter}
    folder = Path(hf_hub_download(name, "config.json", revision=revision, **options)).parent

    def fetch(file: str) -> bool:
        try:
            return bool(hf_hub_download(name, file, revision=folder.name, **options))
        except (HfHubHTTPError, LocalEntryNotFoundError) as error:
            # A mirror's plain 404 comes wrapped.
            answer = error if isinstance(error, HfHubHTTPError) else error.__cause__
            if isinstance(answer, HfHubHTTPError) and answer.response.status_code == 404:
                return False
            raise

    for file in _SETTINGS:
        fetch(file)
    if not fetch(VOCABULARIES[0]):
        for file in ("merges.txt", "bpe.codes", *VOCABULARIES[1:]):
            fetch(file)
    if has_weights and (found := next(filter(fetch, WEIGHTS), "")).endswith(SHARDS):
        for shard in set(json.loads((folder / found).read_bytes())["weight_map"].values()):
            fetch(shard)


def _print_progress() -> None:
    with suppress(OSError):
        while True:
            # Xet counts one file on two bars, and the weights dwarf all else.
            done, total = (
                max((getattr(bar, key) or 0 for bar in _bars), default=0) for key in ("n", "total")
            )
            os.write(1, b"%d %d\n" % (done, total))
            time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)  # Nobody is listening any more.


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # The hub tidies up after an interrupt.
    threading.Thread(target=_print_progress, daemon=True).start()
    try:
        transfer(sys.argv[1], sys.argv[2], sys.argv[3], sys.argv[4] == "True")
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        os.write(1, f"{cause or type(error).__name__}\n".encode())
        sys.exit(1)
