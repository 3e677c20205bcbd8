"""How well a paragraph answers a question, by a frozen cross-encoder trained on MS MARCO."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from hopscope.core.arrays import Array
from hopscope.core.contract import Paragraph
from hopscope.core.runtime.batches import by_length, sliced
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.hub import HubModel
from hopscope.core.runtime.kernels import for_inference

RANKER = HubModel(
    "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", 91_600_000
)
MAX_TOKENS = 128
Pair = tuple[str, Paragraph]


class Relevance(CachedModel[tuple[Any, Any]]):
    def __init__(self, device: torch.device) -> None:
        super().__init__(Shelf("relevance", RANKER.version), device, [RANKER])

    def score(self, pairs: Sequence[Pair]) -> Array:
        texts = [(query, f"{p.title}. {' '.join(p.sentences)}") for query, p in pairs]
        return np.array(self.shelf.get_json(texts, "\n".join, self._compute, "Ranking paragraphs", 256))

    def load(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        model = RANKER.load(AutoModelForSequenceClassification)
        return RANKER.load(AutoTokenizer), for_inference(model, self.device)

    @torch.inference_mode()
    def _compute(self, texts: Sequence[tuple[str, str]]) -> list[float]:
        with self.loaded() as (tokenizer, model):
            tokens = tokenizer(*map(list, zip(*texts, strict=True)), truncation=True, max_length=MAX_TOKENS)
            scores = np.empty(len(texts))
            # Pairs with the same number of tokens need no padding; a dozen at a time stay in the CPU's cache.
            for equals in by_length(map(len, tokens["input_ids"])).values():
                for rows in sliced(equals, 12):
                    inputs = {
                        k: torch.tensor([v[row] for row in rows], device=self.device)
                        for k, v in tokens.items()
                    }
                    scores[rows] = model(**inputs).logits[:, 0].cpu().numpy()
        return list(scores.round(4).tolist())
