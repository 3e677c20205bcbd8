"""Train PRover. With our encoder the reader learns first, and the rest then learns from its readings."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hopscope.core.arrays import Array
from hopscope.core.runtime.adapters import trained_weights
from hopscope.core.runtime.batches import plan_epochs
from hopscope.core.runtime.fit import fit, join_processes, leave_unless_main
from hopscope.core.runtime.progress import batches, track
from hopscope.core.systems.prover import lexicon
from hopscope.core.systems.prover.clauses import TaggedSentence
from hopscope.core.systems.prover.closure import Closure
from hopscope.core.systems.prover.encoders import RoundsEncoder, Understood, WholeTheoryEncoder
from hopscope.core.systems.prover.generator import generate_problem, generate_sentence
from hopscope.core.systems.prover.heads import mean_loss
from hopscope.core.systems.prover.inputs import Linked, link
from hopscope.core.systems.prover.logic import Literal, Proof
from hopscope.core.systems.prover.network import Network
from hopscope.core.systems.prover.paraphrases import recast, vocabulary
from hopscope.core.systems.prover.problems import Problem
from hopscope.core.systems.prover.reader import Reader
from hopscope.core.systems.prover.settings import Settings

READER_BATCH, READER_RATE = 96, 5e-3
ROUNDS_BATCH, ROUNDS_RATE = 16, 4e-3
PAPER_BATCH = 8
MOST_QUERIES = 20
NEVER = 1000


class Lesson(NamedTuple):
    """A theory as the reader read it, with its gold labels and a label for each of `Workings`."""

    linked: Linked
    answers: list[bool]
    proofs: list[Proof]
    settled_at: Array
    applies_at: Array
    explains: Array
    blocks: Array
    has_failed: Array
    """For each condition, whether its instance fails. Only then does `blocks` count."""


def make_lesson(problem: Problem, understood: Understood) -> Lesson:
    linked, atoms, applied = link(*understood)
    closure = Closure(understood.theory, (claim.subject for claim in understood.claims))
    reasons = {atom: closure.reasons(Literal(*atom)) for atom in atoms}
    depths = list(map(closure.depth, applied))
    proofs = []
    for query, claim in zip(problem.queries, understood.claims, strict=True):
        # The paper takes the first of several gold proofs. We take the one that the step labels lead to.
        own = closure.proof(claim) if len(query.proofs) > 1 else None
        proofs.append(own if own and own in query.proofs else query.proofs[0])
    return Lesson(
        linked,
        [bool(query.answer) for query in problem.queries],
        proofs,
        np.array(
            [[closure.depths.get(Literal(*atom, sign), NEVER) for sign in (False, True)] for atom in atoms]
        ),
        np.array([NEVER if depth is None else depth for depth in depths], int),
        np.array([one in reasons[given.atom] for one in applied for given in one.conclusions], bool),
        np.array(
            [
                need in culprits
                for one in applied
                for culprits in [closure.blockers(one)]
                for need in one.conditions
            ],
            bool,
        ),
        np.array(
            [depth is None for one, depth in zip(applied, depths, strict=True) for _ in one.conditions], bool
        ),
    )


def lesson_loss(network: Network, encoder: RoundsEncoder, lessons: Sequence[Lesson]) -> Tensor:
    settled_at, applies_at, explains, blocks, has_failed = (
        torch.from_numpy(np.concatenate(part)).to(encoder.rounds.reached.device)
        for part in zip(*(lesson[3:] for lesson in lessons), strict=True)
    )
    encoding, workings = encoder.rounds([lesson.linked for lesson in lessons], settled_at[:, 0] < NEVER)
    rounds = torch.arange(len(workings.applies), device=settled_at.device)[:, None]
    answers = [answer for lesson in lessons for answer in lesson.answers]
    return (
        network.heads.loss(encoding, answers, [proof for lesson in lessons for proof in lesson.proofs])
        + 4 * mean_loss(workings.settled, settled_at <= rounds[:, None])
        + 4 * mean_loss(workings.applies, applies_at <= rounds)
        + mean_loss(workings.explains, explains)
        + mean_loss(workings.blocks[has_failed], blocks[has_failed])
    )


def train_reader(
    reader: Reader, paraphrases: Sequence[TaggedSentence], settings: Settings, state_file: Path
) -> None:
    draw = random.Random(settings.seed)
    others = [word for word in reader.vocabulary if word not in lexicon.FUNCTION_WORDS]
    sentences = [
        recast(draw.choice(paraphrases), draw)
        if draw.random() < settings.paraphrases
        else generate_sentence(draw, others)
        for _ in track(range(settings.sentences), "Writing sentences")
    ]
    plan = plan_epochs(len(sentences), READER_BATCH, 1, settings.seed, [len(one.words) for one in sentences])
    optimizer = torch.optim.AdamW(reader.parameters(), READER_RATE, weight_decay=0.05)

    def loss_of(batch: Sequence[int]) -> Tensor:
        return reader.loss([sentences[place] for place in batch])

    fit(reader, optimizer, plan, loss_of, state_file, "Training the reader")


def train_rounds(
    network: Network, encoder: RoundsEncoder, problems: Sequence[Problem], state_file: Path
) -> None:
    lessons = [
        lesson
        for batch in batches(problems, 64, "Reading the theories")
        for lesson in map(make_lesson, batch, encoder.understand(batch))
    ]
    trained = torch.nn.ModuleList([encoder.rounds, network.heads])
    plan = plan_epochs(len(lessons), ROUNDS_BATCH, network.settings.epochs, network.settings.seed)
    optimizer = torch.optim.AdamW(trained.parameters(), ROUNDS_RATE, weight_decay=0.01)

    def loss_of(batch: Sequence[int]) -> Tensor:
        return lesson_loss(network, encoder, [lessons[place] for place in batch])

    fit(trained, optimizer, plan, loss_of, state_file, "Training the rounds")


def train_whole(
    network: Network, encoder: WholeTheoryEncoder, problems: Sequence[Problem], state_file: Path
) -> None:
    """The paper's recipe, and one more term that teaches which sentences are rules."""
    singles = [replace(problem, queries=(query,)) for problem in problems for query in problem.queries]

    def loss_of(batch: Sequence[int]) -> Tensor:
        chosen = [singles[place] for place in batch]
        encoding, queries = encoder(chosen), [one.queries[0] for one in chosen]
        nodes, is_real = range(encoding.is_real.shape[1]), encoding.is_real
        is_rule = is_real.new_tensor([[node in one.rules for node in nodes] for one in chosen])
        answers, proofs = [bool(query.answer) for query in queries], [query.proofs[0] for query in queries]
        loss = network.heads.loss(encoding._replace(is_rule=is_rule), answers, proofs)
        return loss + mean_loss(encoder.kinds(encoding.nodes[is_real]), is_rule[is_real])

    optimizer = torch.optim.AdamW(trained_weights(network).values(), encoder.pinned.rate, weight_decay=0.1)
    plan = plan_epochs(len(singles), PAPER_BATCH, network.settings.epochs, network.settings.seed)
    fit(network, optimizer, plan, loss_of, state_file, "Training PRover", mixed_precision=True)


def training_problems(held_in: Sequence[Problem], settings: Settings) -> list[Problem]:
    draw = random.Random(settings.seed)
    taken = draw.sample(held_in, min(len(held_in), settings.held_in))
    return [
        *(
            replace(one, queries=tuple(draw.sample(one.queries, min(len(one.queries), MOST_QUERIES))))
            for one in taken
        ),
        *(generate_problem(draw) for _ in track(range(settings.theories), "Writing theories")),
    ]


def train_prover(
    problems: Sequence[Problem],
    paraphrases: Sequence[TaggedSentence],
    settings: Settings,
    device: torch.device,
    output: Path,
    state_file: Path,
) -> None:
    join_processes(device)
    torch.manual_seed(settings.seed)
    network = Network(settings, vocabulary(paraphrases)).to(device)
    if isinstance(encoder := network.encoder, RoundsEncoder):
        train_reader(encoder.reader, paraphrases, settings, state_file.with_suffix(".reader.pt"))
        train_rounds(network, encoder, problems, state_file)
    else:
        train_whole(network, encoder, problems, state_file)
    leave_unless_main(device)
    network.save(output)
