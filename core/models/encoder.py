"""The frozen sentence encoder that gives every node, question and choice its vector."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from hopscope.core.arrays import Array
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.hub import MINILM
from hopscope.core.runtime.kernels import for_inference

WIDTH = 384


class SentenceEncoder(CachedModel[tuple[Any, Any]]):
    def __init__(self, device: torch.device) -> None:
        super().__init__(Shelf("embeddings", MINILM.version, is_seeded=True), device, [MINILM])

    def embed(self, texts: Sequence[str]) -> Array:
        """Unit vectors in float16, a row for each text."""
        rows = self.shelf.get(texts, str, self._encode, "Embedding concepts and questions", 256)
        return np.frombuffer(b"".join(rows), np.float16).reshape(-1, WIDTH)

    def load(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer

        return MINILM.load(AutoTokenizer), for_inference(MINILM.load(AutoModel), self.device)

    @torch.inference_mode()
    def _encode(self, texts: Sequence[str]) -> list[bytes]:
        vectors = torch.empty(len(texts), WIDTH)
        with self.loaded() as (tokenizer, model):
            tokens = tokenizer(list(texts), truncation=True, max_length=256)["input_ids"]
            # Texts with the same number of tokens need no padding.
            for length in set(map(len, tokens)):
                rows = [row for row, ids in enumerate(tokens) if len(ids) == length]
                ids = torch.tensor([tokens[row] for row in rows], device=self.device)
                vectors[rows] = model(input_ids=ids).last_hidden_state.mean(1).cpu()
        return [vector.tobytes() for vector in torch.nn.functional.normalize(vectors).half().numpy()]
