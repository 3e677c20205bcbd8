"""Train the role tagger. It also learns parts of speech and phrase ends, which sharpen its spans."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from hopscope.core.roles.corpus import Annotated
from hopscope.core.roles.network import MAX_WORDS, WIDTH, RoleNetwork, pretrained_network
from hopscope.core.runtime.adapters import save_trained, trained_weights, training_type
from hopscope.core.runtime.batches import packed
from hopscope.core.runtime.fit import fit, join_processes, leave_unless_main

EPOCHS = 9
BATCH_WORDS = 500
LEARNING_RATE = 3e-3
RARE_ROLE = 20
_PADDING = -100


class Student(nn.Module):
    def __init__(self, network: RoleNetwork, parts_of_speech: Sequence[str]) -> None:
        super().__init__()
        self.network = network
        self.tag_ids = {tag: number for number, tag in enumerate(network.tags)}
        self.part_ids = {part: number for number, part in enumerate(parts_of_speech)}
        self.part = nn.Linear(WIDTH, len(parts_of_speech))
        self.pointers = nn.Linear(WIDTH, 4 * 64)

    def forward(self, batch: Sequence[Annotated]) -> Tensor:
        states = self.network.encode([sentence.words for sentence in batch])

        def padded(rows: Sequence[Sequence[int]], filler: int = _PADDING) -> Tensor:
            return pad_sequence([torch.tensor(row) for row in rows], True, filler).to(states.device)

        def mistakes(logits: Tensor, gold: Sequence[Sequence[int]]) -> Tensor:
            return cross_entropy(logits.flatten(0, 1), padded(gold).flatten(), reduction="sum")

        opener, end, closer, start = self.pointers(states).chunk(4, dim=2)
        syntax = (
            mistakes(self.part(states), [[self.part_ids[p] for p in s.parts_of_speech] for s in batch])
            + mistakes(opener @ end.mT / 8, [s.phrase_ends for s in batch])
            + mistakes(closer @ start.mT / 8, [s.phrase_starts for s in batch])
        )
        marks = padded([[int(place in s.frames) for place in range(len(s.words))] for s in batch], 0)
        logits = self.network.is_predicate(states)[..., 0]
        loss = 0.25 * syntax + binary_cross_entropy_with_logits(logits, marks.float(), reduction="sum")
        if marks.any():
            gold = padded([[self.tag_ids.get(t, 0) for t in f] for s in batch for f in s.frames.values()], 0)
            scores = self.network.tag_scores(states, *marks.nonzero().T)
            loss = loss + self.network.chain.loss(scores[:, : gold.shape[1]], gold)
        # Batches hold about the same number of words, so each word counts alike.
        return loss / marks.numel()


def common_tags(sentences: Sequence[Annotated]) -> list[str]:
    counts = Counter(
        tag[2:] for s in sentences for tags in s.frames.values() for tag in tags if tag[0] == "B"
    )
    roles = sorted(role for role, count in counts.items() if count >= min(RARE_ROLE, len(sentences) / 100))
    return ["O", *(f"{edge}-{role}" for role in roles for edge in "BI")]


def plan_batches(sentences: Sequence[Annotated], epochs: int) -> list[list[Annotated]]:
    draw = random.Random(0)
    plan = []
    for _ in range(epochs):
        order = sorted(sentences, key=lambda s: len(s.words) + draw.random())
        batches = packed(order, lambda sentence: len(sentence.words), BATCH_WORDS)
        plan += draw.sample(batches, len(batches))
    return plan


def train_tagger(
    sentences: Sequence[Annotated], output: Path, state_file: Path, device: torch.device, epochs: int = EPOCHS
) -> None:
    torch.manual_seed(0)
    sentences = [sentence for sentence in sentences if len(sentence.words) <= MAX_WORDS]
    join_processes(device)
    network = pretrained_network(common_tags(sentences), training_type(device))
    student = Student(network, sorted({part for s in sentences for part in s.parts_of_speech})).to(device)
    trained = trained_weights(student).values()
    optimizer = torch.optim.AdamW(trained, LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    plan = plan_batches(sentences, epochs)
    fit(student, optimizer, plan, student, state_file, "Training the role tagger", mixed_precision=True)
    leave_unless_main(device)
    save_trained(network, "roles", {"settings": {"tags": network.tags}}, output)
