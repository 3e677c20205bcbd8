"""Train the selector on frozen relevance scores, then the reader on the gold paragraphs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.adapters import save_trained, trained_weights, training_type
from hopscope.core.runtime.batches import plan_epochs
from hopscope.core.runtime.fit import fit, join_processes, leave_unless_main
from hopscope.core.systems.srlgrn.data import id_hash
from hopscope.core.systems.srlgrn.features import Preparer, fitted_lines
from hopscope.core.systems.srlgrn.inputs import Passage
from hopscope.core.systems.srlgrn.network import ANSWER_TYPES, Output, ReaderNetwork, pretrained_reader
from hopscope.core.systems.srlgrn.problems import Problem
from hopscope.core.systems.srlgrn.selector import Cues, Selector
from hopscope.core.systems.srlgrn.settings import ReaderSettings

SELECTOR_EPOCHS, SELECTOR_BATCH, SELECTOR_RATE = 30, 64, 5e-3
FACT_WEIGHT = 1.0
Round = tuple[Tensor, Tensor]
"""Each candidate paragraph's features, and whether it is gold."""


@dataclass
class Example:
    passage: Passage
    answer_type: int
    spans: list[tuple[int, int]]
    facts: list[int]


def gold_places(problem: Problem) -> list[int]:
    titles = {title for title, _ in problem.support}
    return [place for place, paragraph in enumerate(problem.paragraphs) if paragraph.title in titles]


def selector_rounds(problem: Problem, cues: Cues) -> list[Round]:
    """Round one, and round two after each gold paragraph."""
    gold, rounds = gold_places(problem), []
    for first in (None, *gold) if len(gold) > 1 else (None,):
        rest = [place for place in range(len(problem.paragraphs)) if place != first]
        rounds.append((torch.tensor(cues.features(first)[rest]).float(), torch.tensor(np.isin(rest, gold))))
    return rounds


def train_selector(selector: Selector, rounds: Sequence[Round], state_file: Path) -> None:
    def loss_of(batch: Sequence[Round]) -> Tensor:
        features, is_gold, is_real = (
            pad_sequence(list(side), batch_first=True).to(selector.linear.weight.device)
            for side in zip(*((rows, gold, torch.ones_like(gold)) for rows, gold in batch), strict=True)
        )
        scores = selector(features).masked_fill(~is_real, -torch.inf).log_softmax(1)
        loss: Tensor = -scores.masked_fill(~is_gold, -torch.inf).logsumexp(1).mean()
        return loss

    plan = [
        [rounds[n] for n in batch] for batch in plan_epochs(len(rounds), SELECTOR_BATCH, SELECTOR_EPOCHS, 0)
    ]
    optimizer = torch.optim.AdamW(selector.parameters(), SELECTOR_RATE, weight_decay=0.1)
    fit(selector, optimizer, plan, loss_of, state_file, "Training the paragraph selector")


def make_example(problem: Problem, passage: Passage) -> Example:
    answer = problem.answer or ""
    lines = [passage.lines[place] for place in passage.sentences]
    facts = [place for place, line in enumerate(lines) if (line.title, line.place) in problem.support]
    if answer.lower() in ANSWER_TYPES[1:]:
        return Example(passage, ANSWER_TYPES.index(answer.lower()), [], facts)
    spans, supporting = passage.occurrences(answer), {passage.sentences[place] for place in facts}
    return Example(
        passage, 0, [span for span in spans if passage.owners[span[0]] in supporting] or spans, facts
    )


def example_loss(network: ReaderNetwork, example: Example, output: Output) -> Tensor:
    facts = [example.facts[place] for place in torch.randperm(len(example.facts))]
    with torch.autocast(output.types.device.type, enabled=False):
        loss = FACT_WEIGHT * network.chain.loss(output.sentences, facts) - output.types[example.answer_type]
    if example.spans:
        firsts, lasts = map(list, zip(*example.spans, strict=True))
        loss = loss - (output.edges[firsts, 0] + output.edges[lasts, 1]).logsumexp(0)
    return loss


def train_reader(network: ReaderNetwork, examples: Sequence[Example], state_file: Path) -> None:
    def loss_of(batch: Sequence[Example]) -> Tensor:
        outputs = network([example.passage for example in batch])
        return torch.stack([example_loss(network, *pair) for pair in zip(batch, outputs, strict=True)]).mean()

    settings, lengths = network.settings, [len(example.passage.ids) for example in examples]
    places = plan_epochs(len(examples), settings.batch_size, settings.epochs, settings.seed, lengths)
    plan = [[examples[n] for n in batch] for batch in places]
    trained = trained_weights(network).values()
    optimizer = torch.optim.AdamW(trained, settings.learning_rate, betas=(0.9, 0.98), weight_decay=0.0)
    fit(network, optimizer, plan, loss_of, state_file, "Training the reader", mixed_precision=True)


def train_srlgrn(
    problems: Sequence[Problem], settings: ReaderSettings, preparer: Preparer, output: Path, state_file: Path
) -> None:
    if unfit := [problem.id for problem in problems if not (problem.answer and gold_places(problem))]:
        raise InputError(f"the question {unfit[0]} has no answer or no supporting facts to train on")
    join_processes(preparer.device)
    torch.manual_seed(settings.seed)
    network = pretrained_reader(settings, training_type(preparer.device)).to(preparer.device)
    cues = preparer.cues(problems)
    rounds = [one for pair in zip(problems, cues, strict=True) for one in selector_rounds(*pair)]
    train_selector(network.selector, rounds, state_file.with_suffix(".selector.pt"))
    # In the order that the selector prefers, as the reader will meet them.
    chosen = [
        sorted(gold_places(problem), key=network.selector.select(cue).rounds[0].__getitem__, reverse=True)
        for problem, cue in zip(problems, cues, strict=True)
    ]
    passages = [
        Passage.of(network.tokenizer, question, sentences)
        for question, *sentences in preparer.with_roles(fitted_lines(network.tokenizer, problems, chosen))
    ]
    train_reader(network, list(map(make_example, problems, passages)), state_file)
    leave_unless_main(preparer.device)
    card = {"settings": asdict(settings), "trained_on": "".join(sorted(map(id_hash, problems)))}
    save_trained(network, "srlgrn", card, output)
