"""Train a graph model alone, over frozen sentence vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from hopscope.core.contract import Question
from hopscope.core.models.base import GraphModel, Variant
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.runtime.batches import plan_epochs
from hopscope.core.runtime.fit import fit
from hopscope.core.runtime.progress import batches

BATCH_SIZE = 32
Example = tuple[Variant, int]


def read_examples(reasoner: Reasoner, questions: Sequence[Question]) -> list[Example]:
    if reasoner.model.reads_amr:
        reasoner.tools.parser.parse([question.text for question in questions])  # Faster all at once.
    variants = [
        v
        for batch in batches(questions, 512, "Building graphs")
        for v in reasoner.read(batch, reasoner.graphs(batch))
    ]
    return [(variant, q.labels.index(str(q.answer))) for variant, q in zip(variants, questions, strict=True)]


def parameter_groups(model: GraphModel) -> list[dict[str, Any]]:
    # Only the layers that read raw sentence vectors are wide enough to learn questions by heart.
    wide = [p for p in model.parameters() if p.ndim == 2 and p.shape[1] > 256]
    rest = [p for p in model.parameters() if not any(p is other for other in wide)]
    return [
        {"params": wide, "weight_decay": model.settings.vector_decay},
        {"params": rest, "weight_decay": model.settings.weight_decay},
    ]


def choice_loss(logits: Sequence[Tensor], answers: Sequence[int]) -> Tensor:
    table = nn.utils.rnn.pad_sequence(list(logits), batch_first=True, padding_value=-torch.inf)
    return nn.functional.cross_entropy(table, torch.tensor(answers, device=table.device))


def train_model(model: GraphModel, examples: Sequence[Example], state_file: Path) -> None:
    optimizer = torch.optim.AdamW(parameter_groups(model), model.settings.learning_rate, fused=True)

    def loss_of(places: Sequence[int]) -> Tensor:
        variants, answers = zip(*(examples[place] for place in places), strict=True)
        return choice_loss(model(variants), answers)

    plan = plan_epochs(len(examples), BATCH_SIZE, model.settings.epochs, model.settings.seed)
    fit(model, optimizer, plan, loss_of, state_file, f"Training {model.title}")
