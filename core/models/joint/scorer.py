"""A trained encoder as a text model. It loads only when some result is not in the cache."""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from hopscope.core.arrays import Array
from hopscope.core.contract import Question
from hopscope.core.models.checkpoints import encoder_settings, load_encoder
from hopscope.core.models.joint.encoder import TunedEncoder
from hopscope.core.models.scores import log_softmax
from hopscope.core.models.text import input_key
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.files import file_digest
from hopscope.core.runtime.kernels import for_inference


class TunedScorer:
    def __init__(self, checkpoint: Path, device: torch.device) -> None:
        self.checkpoint, self.device, self.version = checkpoint, device, file_digest(checkpoint)[:24]
        self.source = encoder_settings(checkpoint).source
        self.shelf = Shelf(f"encoder-{self.version[:8]}", self.version)
        self._lock = threading.Lock()

    def score(self, questions: Sequence[Question]) -> list[Array]:
        return [log_softmax(rows[:, 0].astype(float)) for rows in self._encoded(questions)]

    def statements(self, questions: Sequence[Question]) -> list[Array]:
        return [rows[:, 1:].copy() for rows in self._encoded(questions)]

    def has_scored(self, questions: Sequence[Question]) -> bool:
        return self.shelf.has_all(map(input_key, questions))

    def _encoded(self, questions: Sequence[Question]) -> list[Array]:
        found = self.shelf.get(questions, input_key, self._encode, f"Scoring with {self.checkpoint.stem}", 64)
        return [
            np.frombuffer(rows, np.float32).reshape(len(question.choices), -1)
            for rows, question in zip(found, questions, strict=True)
        ]

    @cached_property
    def _encoder(self) -> TunedEncoder:
        encoder = load_encoder(self.checkpoint)
        encoder.merge_adapters()
        return for_inference(encoder, self.device)

    @torch.inference_mode()
    def _encode(self, questions: Sequence[Question]) -> list[bytes]:
        # Questions of like length, a few at a time, waste little on padding.
        order = sorted(range(len(questions)), key=lambda place: len(questions[place].text.split()))
        found: dict[int, torch.Tensor] = {}
        with self._lock:
            for places in (order[start : start + 8] for start in range(0, len(order), 8)):
                found |= dict(zip(places, self._encoder([questions[p] for p in places]), strict=True))
        return [found[place].cpu().numpy().tobytes() for place in range(len(questions))]
