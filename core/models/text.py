"""The text term: a frozen language model's log-probability for each choice."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from hopscope.core.arrays import Array
from hopscope.core.contract import LABELS, Question
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.hub import HubModel
from hopscope.core.runtime.kernels import for_inference


class NoText:
    """Every choice is equally likely, so the graph alone decides."""

    version = "none"
    hub_models: Sequence[HubModel] = ()

    def has_scored(self, questions: Sequence[Question]) -> bool:
        return True

    def score(self, questions: Sequence[Question]) -> list[Array]:
        return [np.full(len(question.choices), -np.log(len(question.choices))) for question in questions]


def prompt(question: Question) -> str:
    options = " ".join(
        f"{letter}. {choice.text}" for letter, choice in zip(LABELS, question.choices, strict=False)
    )
    return f"Question: {question.text} {options} Answer:"


class Flan(CachedModel[tuple[Any, Any]]):
    """Flan-T5 reads the question with all its choices, and is scored on each choice's letter."""

    def __init__(self, source: HubModel, device: torch.device) -> None:
        super().__init__(
            Shelf(source.name.rpartition("/")[2], source.version, is_seeded=True), device, [source]
        )
        self.source, self.version = source, source.version

    def score(self, questions: Sequence[Question]) -> list[Array]:
        title = f"Scoring with {self.shelf.kind}"
        return [
            np.frombuffer(row, np.float32).astype(float)
            for row in self.shelf.get(questions, prompt, self._score, title, 16)
        ]

    def has_scored(self, questions: Sequence[Question]) -> bool:
        return self.shelf.has_all(map(prompt, questions))

    def load(self) -> tuple[Any, Any]:
        from transformers import AutoTokenizer, T5ForConditionalGeneration

        # The same function as T5's own, in one kernel.
        model = self.source.load(T5ForConditionalGeneration, dense_act_fn="gelu_pytorch_tanh")
        return self.source.load(AutoTokenizer), for_inference(model, self.device)

    @torch.inference_mode()
    def _score(self, questions: Sequence[Question]) -> list[bytes]:
        with self.loaded() as (tokenizer, model):
            inputs = tokenizer([prompt(q) for q in questions], padding=True, return_tensors="pt").to(
                self.device
            )
            letters = tokenizer.convert_tokens_to_ids([f"▁{letter}" for letter in LABELS])
            start = torch.zeros(len(questions), 1, dtype=torch.long, device=self.device)
            logits = model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, -1, letters].cpu()
        return [
            row[: len(q.choices)].log_softmax(0).numpy().tobytes()
            for row, q in zip(logits, questions, strict=True)
        ]
