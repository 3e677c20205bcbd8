"""Train a graph model alone, over frozen sentence vectors."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from hopscope.core.contract import Question, Variant
from hopscope.core.models.base import GraphModel
from hopscope.core.models.reasoner import Reasoner, whole_variants
from hopscope.core.runtime.batches import plan_epochs
from hopscope.core.runtime.fit import fit
from hopscope.core.runtime.progress import batches

BATCH_SIZE = 32
Example = tuple[Variant, int]


def read_examples(reasoner: Reasoner, questions: Sequence[Question]) -> list[Example]:
    if reasoner.offers.amr:
        reasoner.tools.parser.parse([question.text for question in questions])  # Faster all at once.
    variants = [
        v
        for batch in batches(questions, 512, "Building graphs")
        for v in whole_variants(reasoner, batch, reasoner.graphs(batch))
    ]
    return [(variant, q.labels.index(str(q.answer))) for variant, q in zip(variants, questions, strict=True)]


def choice_loss(logits: Sequence[Tensor], answers: Sequence[int]) -> Tensor:
    table = nn.utils.rnn.pad_sequence(list(logits), batch_first=True, padding_value=-torch.inf)
    return nn.functional.cross_entropy(table, torch.tensor(answers, device=table.device))


def train_model(model: GraphModel, examples: Sequence[Example], state_file: Path) -> None:
    optimizer = torch.optim.AdamW(model.parameter_groups(), model.settings.learning_rate, fused=True)

    def loss_of(places: Sequence[int]) -> Tensor:
        variants, answers = zip(*(examples[place] for place in places), strict=True)
        return choice_loss(model(variants), answers)

    plan = plan_epochs(len(examples), BATCH_SIZE, model.settings.epochs, model.settings.seed)
    fit(model, optimizer, plan, loss_of, state_file, f"Training {model.title}")
