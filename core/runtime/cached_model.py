"""A large network behind a shelf of its results. It loads only when one is missing, and unloads when idle."""

import gc
import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Generic, TypeVar
from weakref import WeakSet

import torch

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.adapters import training_type
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.devices import enough_memory
from hopscope.core.runtime.hub import HubModel

Network = TypeVar("Network")
DEFAULT_GIGABYTES = 4
"""For the weights of all loaded networks. Enough for the largest text model, the parser and the encoder."""
IDLE_SECONDS = 30 * 60

_loaded: "WeakSet[CachedModel[Any]]" = WeakSet()
_listing = threading.Lock()


class CachedModel(ABC, Generic[Network]):
    def __init__(
        self, shelf: Shelf, device: torch.device, hub_models: Sequence[HubModel], size: int | None = None
    ) -> None:
        """`size` is that of the weights in bytes; by default, the hub models'."""
        precision = f"{device.type} {training_type(device)}"
        self.shelf = replace(shelf, module=type(self).__module__, precision=precision)
        self.device, self.hub_models = device, hub_models
        self.size = sum(model.size for model in hub_models) if size is None else size
        self._network: Network | None = None
        self._lock, self._used_at = threading.Lock(), 0.0

    @abstractmethod
    def load(self) -> Network: ...

    @contextmanager
    def loaded(self) -> Iterator[Network]:
        """The network, for one caller at a time, as tokenizers are not safe for more."""
        with self._lock, enough_memory(self.device):
            if self._network is None:
                for model in self.hub_models:
                    model.folder()  # Ask for a download before anything is unloaded, or slowly imported.
                _unload_idle(room=self.size)
                self._network = self.load()
                _watch(self)
            try:
                yield self._network
            finally:
                self._used_at = time.monotonic()

    def unload(self) -> bool:
        """False if it is in use."""
        if not self._lock.acquire(blocking=False):
            return False
        self._network = None
        _loaded.discard(self)
        self._lock.release()
        return True


def memory_bound() -> float:
    try:
        return float(os.environ.get("HOPSCOPE_MODEL_GB") or DEFAULT_GIGABYTES) * 1e9
    except ValueError:
        raise InputError("HOPSCOPE_MODEL_GB must be a number of gigabytes") from None


def _unload_idle(room: int = 0) -> None:
    """Keep those used most lately, as many as fit beside `room` more bytes."""
    with _listing:
        before, free = sorted(_loaded, key=lambda model: -model._used_at), memory_bound() - room
        for model in before:
            is_wanted = model.size <= free and time.monotonic() - model._used_at < IDLE_SECONDS
            if is_wanted or not model.unload():
                free -= model.size
        if len(_loaded) < len(before):
            gc.collect()
            torch.cuda.empty_cache()


def _watch(model: "CachedModel[Network]") -> None:
    def sweep() -> None:
        while True:
            time.sleep(IDLE_SECONDS / 10)
            _unload_idle()

    with _listing:
        _loaded.add(model)
        if not any(thread.name == __name__ for thread in threading.enumerate()):
            threading.Thread(target=sweep, name=__name__, daemon=True).start()
