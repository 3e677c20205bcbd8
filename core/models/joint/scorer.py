"""A trained encoder as a text model. It loads only when some result is not in the cache."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from hopscope.core.arrays import Array
from hopscope.core.contract import Question
from hopscope.core.models.joint.encoder import TunedEncoder
from hopscope.core.models.joint.weights import encoder_settings, load_encoder
from hopscope.core.models.scores import log_softmax
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.files import file_digest
from hopscope.core.runtime.kernels import for_inference


class TunedScorer(CachedModel[TunedEncoder]):
    def __init__(self, checkpoint: Path, device: torch.device) -> None:
        settings = encoder_settings(checkpoint)
        self.checkpoint, self.version = checkpoint, file_digest(checkpoint)[:24]
        shelf = Shelf(f"encoder-{self.version[:8]}", self.version, is_seeded=True)
        super().__init__(shelf, device, [settings.source] if settings.source else [], settings.size)

    def score(self, questions: Sequence[Question]) -> list[Array]:
        return [log_softmax(rows[:, 0].astype(float)) for rows in self._encoded(questions)]

    def statements(self, questions: Sequence[Question]) -> list[Array]:
        return [rows[:, 1:].copy() for rows in self._encoded(questions)]

    def has_scored(self, questions: Sequence[Question]) -> bool:
        return self.shelf.has_all(map(Question.key, questions))

    def _encoded(self, questions: Sequence[Question]) -> list[Array]:
        found = self.shelf.get(
            questions, Question.key, self._encode, f"Scoring with {self.checkpoint.stem}", 64
        )
        return [
            np.frombuffer(rows, np.float32).reshape(len(question.choices), -1)
            for rows, question in zip(found, questions, strict=True)
        ]

    def load(self) -> TunedEncoder:
        encoder = load_encoder(self.checkpoint)
        encoder.merge_adapters()
        return for_inference(encoder, self.device)

    @torch.inference_mode()
    def _encode(self, questions: Sequence[Question]) -> list[bytes]:
        # Questions of like length, a few at a time, waste little on padding.
        order = sorted(range(len(questions)), key=lambda place: len(questions[place].text.split()))
        found: dict[int, torch.Tensor] = {}
        with self.loaded() as encoder:
            for places in (order[start : start + 8] for start in range(0, len(order), 8)):
                found |= dict(zip(places, encoder([questions[p] for p in places]), strict=True))
        return [found[place].cpu().numpy().tobytes() for place in range(len(questions))]
