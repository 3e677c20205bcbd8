"""Train COMET on the object tokens of a knowledge base's facts."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from hopscope.core.contract.errors import InputError
from hopscope.core.data.questions import read_questions
from hopscope.core.data.sources import DataFolder
from hopscope.core.data.splits import training_split
from hopscope.core.runtime.adapters import save_trained, trained_weights, training_type
from hopscope.core.runtime.batches import sliced
from hopscope.core.runtime.fit import fit, join_processes, leave_unless_main
from hopscope.core.systems.comet.cached_model import KIND
from hopscope.core.systems.comet.data import CONCEPTNET, Base
from hopscope.core.systems.comet.facts import Fact, read_split
from hopscope.core.systems.comet.holdout import without_pairs
from hopscope.core.systems.comet.inputs import ROW_WIDTH, Example, Row, pack
from hopscope.core.systems.comet.network import CometNetwork
from hopscope.core.systems.comet.novelty import Seen
from hopscope.core.systems.comet.settings import CometSettings

SNAPSHOT_STEPS = 200
FACTS_TOGETHER = 12
"""A subject's facts share its tokens, but too many in one batch would pull the step their way."""


def plan_batches(network: CometNetwork, facts: Sequence[Fact]) -> list[Sequence[Row]]:
    settings, rows = network.settings, []
    draw, examples = random.Random(settings.seed), [network.vocabulary.example(fact) for fact in facts]
    for least in settings.passes:
        taken = [pair for pair in zip(facts, examples, strict=True) if pair[0].confidence >= least]
        by_subject: dict[str, list[Example]] = defaultdict(list)
        for fact, example in sorted(draw.sample(taken, len(taken)), key=lambda pair: pair[0].relation):
            if len(example.steps) <= ROW_WIDTH:
                by_subject[fact.subject].append(
                    example._replace(weight=fact.confidence / len(example.targets))
                )
        groups = [group for own in by_subject.values() for group in sliced(own, FACTS_TOGETHER)]
        rows += pack(example for group in draw.sample(groups, len(groups)) for example in group)
    return sliced(rows, settings.rows_per_batch)


def rows_loss(network: CometNetwork, rows: Sequence[Row]) -> Tensor:
    scores: Tensor = network(rows)
    weights = [example.weight for row in rows for example in row.examples for _ in example.targets]
    return -(scores * scores.new_tensor(weights)).sum() / (len(rows) * ROW_WIDTH)


def train_network(network: CometNetwork, facts: Sequence[Fact], state_file: Path) -> None:
    trained = list(trained_weights(network).values())
    optimizer = torch.optim.AdamW(trained, network.settings.learning_rate, betas=(0.9, 0.98), fused=True)
    if not (plan := plan_batches(network, facts)):
        raise InputError("no fact is as confident as the passes ask", "try --set passes=[0]")
    snapshots = [*range(SNAPSHOT_STEPS, len(plan), SNAPSHOT_STEPS), len(plan)][-network.settings.averaged :]

    def add_snapshot(step: int) -> None:
        # Kept in the optimiser's state, the sum is saved and resumed with it.
        if step in snapshots:
            for tensor in trained:
                optimizer.state[tensor]["sum"] = optimizer.state[tensor].get("sum", 0) + tensor.detach()

    loss_of, title = partial(rows_loss, network), "Training COMET"
    fit(network, optimizer, plan, loss_of, state_file, title, mixed_precision=True, after_step=add_snapshot)
    for tensor in trained:
        tensor.data = optimizer.state[tensor]["sum"] / len(snapshots)


def training_facts(data: DataFolder, base: Base) -> tuple[list[Fact], int]:
    """The facts, and how many were withheld for the sake of the CommonsenseQA in this folder."""
    facts, asked = read_split(data, base, "train"), DataFolder(data.path)
    if base != CONCEPTNET or not asked.find_split("dev"):
        return facts, 0
    tuning = training_split(asked)[1] if asked.find_split("train") else []
    kept = without_pairs(facts, read_questions(asked.split("dev")) + tuning)
    return kept, len(facts) - len(kept)


def train_comet(
    facts: Sequence[Fact], settings: CometSettings, device: torch.device, output: Path, state_file: Path
) -> None:
    join_processes(device)
    torch.manual_seed(settings.seed)
    network = CometNetwork(settings, training_type(device)).to(device)
    train_network(network, facts, state_file)
    leave_unless_main(device)
    save_comet(network, facts, output)


def save_comet(network: CometNetwork, facts: Sequence[Fact], output: Path) -> None:
    save_trained(
        network, KIND, {"settings": asdict(network.settings), "seen": Seen.of(facts).to_text()}, output
    )
