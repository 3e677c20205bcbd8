"""Train a graph model alone, on the in-house training ids. The other training questions are for tuning."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.contract import Question
from hopscope.core.data.questions import read_questions
from hopscope.core.data.reading import read_text
from hopscope.core.data.sources import DataFolder
from hopscope.core.errors import InputError
from hopscope.core.fitting import fit
from hopscope.core.models.base import GraphModel, Variant
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.progress import batches

BATCH_SIZE = 32
Example = tuple[Variant, int]


def in_house_split(data: DataFolder) -> tuple[list[Question], list[Question]]:
    """The questions to train on, and those to tune on."""
    questions = read_questions(data.split("train"))
    listed = set(read_text(data.require("commonsenseqa/inhouse_split_qids.txt")).split())
    if unanswered := [question.id for question in questions if question.answer is None]:
        raise InputError(f"the training question {unanswered[0]} has no answer")
    training = [question for question in questions if question.id in listed]
    if not training:
        raise InputError("inhouse_split_qids.txt names none of the training questions")
    return training, [question for question in questions if question.id not in listed]


def read_examples(reasoner: Reasoner, questions: Sequence[Question]) -> list[Example]:
    if reasoner.model.reads_amr:
        reasoner.tools.parser.parse([question.text for question in questions])  # Faster all at once.
    variants = [
        v
        for batch in batches(questions, 512, "Building graphs")
        for v in reasoner.read(batch, reasoner.graphs(batch))
    ]
    return [(variant, q.labels.index(str(q.answer))) for variant, q in zip(variants, questions, strict=True)]


def train_model(model: GraphModel, examples: Sequence[Example], state_file: Path) -> None:
    settings = model.settings
    steps_per_epoch = math.ceil(len(examples) / BATCH_SIZE)
    # Only the layers that read raw sentence vectors are wide enough to learn questions by heart.
    wide = [p for p in model.parameters() if p.ndim == 2 and p.shape[1] > 256]
    rest = [p for p in model.parameters() if not any(p is other for other in wide)]
    groups = [
        {"params": wide, "weight_decay": settings.vector_decay},
        {"params": rest, "weight_decay": settings.weight_decay},
    ]
    optimizer = torch.optim.AdamW(groups, settings.learning_rate, fused=True)

    def loss_at(step: int) -> Tensor:
        epoch, place = divmod(step, steps_per_epoch)
        order = np.random.default_rng([settings.seed, epoch]).permutation(len(examples))
        variants, answers = zip(*(examples[i] for i in order[place * BATCH_SIZE :][:BATCH_SIZE]), strict=True)
        logits = nn.utils.rnn.pad_sequence(model(variants), batch_first=True, padding_value=-torch.inf)
        return nn.functional.cross_entropy(logits, torch.tensor(answers, device=logits.device))

    fit(model, optimizer, loss_at, settings.epochs * steps_per_epoch, state_file, f"Training {model.title}")


def accuracy(reasoner: Reasoner, examples: Sequence[Example]) -> float:
    scores = reasoner.run([variant for variant, _ in examples])
    return float(np.mean([row.argmax() == answer for row, (_, answer) in zip(scores, examples, strict=True)]))
