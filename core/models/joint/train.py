"""Train an encoder, and a graph model with it. The logit is the text score plus the graph score."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from hopscope.core.contract import Question, Variant
from hopscope.core.models.base import GraphModel, Settings
from hopscope.core.models.joint.encoder import TunedEncoder
from hopscope.core.models.train import choice_loss
from hopscope.core.runtime.adapters import trained_weights
from hopscope.core.runtime.batches import plan_epochs
from hopscope.core.runtime.fit import fit
from hopscope.core.runtime.kernels import has_bfloat16

BATCH_SIZE = 16


def train_jointly(
    encoder: TunedEncoder,
    graph_model: GraphModel | None,
    settings: Settings,
    questions: Sequence[Question],
    variants: Sequence[Variant],
    state_file: Path,
) -> None:
    """`variants` holds each question's graph, and is empty with no graph model."""
    device = encoder.statement.device
    if has_bfloat16(device):
        for frozen in (tensor for tensor in encoder.parameters() if not tensor.requires_grad):
            frozen.data = frozen.data.bfloat16()
    tuned = list(trained_weights(encoder).values())
    groups = [{"params": tuned, "lr": encoder.settings.rate, "weight_decay": 0.01}]
    groups += graph_model.parameter_groups() if graph_model else []
    optimizer = torch.optim.AdamW(groups, settings.learning_rate, betas=(0.9, 0.98), fused=True)

    def loss_of(places: Sequence[int]) -> Tensor:
        batch = [questions[place] for place in places]
        encoded = encoder(batch)
        logits = [rows[:, 0] for rows in encoded]
        if graph_model:
            graphs = [variants[place] for place in places]
            for variant, rows in zip(graphs, encoded, strict=True):
                variant.reading.features.statements = rows[:, 1:]
            with torch.autocast(device.type, enabled=False):
                logits = [text + graph for text, graph in zip(logits, graph_model(graphs), strict=True)]
            for variant in graphs:
                variant.reading.features.statements = None  # Or every step's autograd graph stays alive.
        return choice_loss(logits, [question.labels.index(str(question.answer)) for question in batch])

    lengths = [encoder.tokenise([question])["input_ids"].shape[1] for question in questions]
    plan = plan_epochs(len(questions), BATCH_SIZE, settings.epochs, settings.seed, lengths)
    both = nn.ModuleList([encoder, *([graph_model] if graph_model else [])])
    fit(both, optimizer, plan, loss_of, state_file, f"Training {encoder.settings.name}", mixed_precision=True)
