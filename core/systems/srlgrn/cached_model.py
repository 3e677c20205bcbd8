"""From a question and its paragraphs to an answer. Both steps are cached by content."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import torch

from hopscope.core.contract.checked_json import load
from hopscope.core.runtime.adapters import load_trained
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.cards import reading_checkpoint
from hopscope.core.runtime.files import digest, file_digest
from hopscope.core.runtime.hub import MINILM, HubModel
from hopscope.core.runtime.kernels import for_inference
from hopscope.core.systems.srlgrn.chain import Chain
from hopscope.core.systems.srlgrn.features import Preparer, fitted_lines
from hopscope.core.systems.srlgrn.graph import Line
from hopscope.core.systems.srlgrn.inputs import Passage
from hopscope.core.systems.srlgrn.network import ENCODER, ReaderNetwork, pretrained_reader
from hopscope.core.systems.srlgrn.problems import Problem
from hopscope.core.systems.srlgrn.relevance import RANKER
from hopscope.core.systems.srlgrn.selector import Selection
from hopscope.core.systems.srlgrn.settings import ReaderSettings
from hopscope.core.systems.srlgrn.spans import Answers

HUB_MODELS = (ENCODER, RANKER, MINILM)
LISTED_CHAINS = 3


@dataclass(frozen=True)
class Chosen:
    """What paragraph selection hands to the reader."""

    selection: Selection
    question: Line
    sentences: tuple[Line, ...]


class Request(NamedTuple):
    """One run of the reader. It also scores `choices`, whether or not it would give them."""

    question: Line
    sentences: tuple[Line, ...]
    choices: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        lines = [(line.title, line.place, line.text) for line in self.sentences]
        return json.dumps(["read", self.question.text, lines, self.choices])


@dataclass(frozen=True)
class Outcome:
    candidates: tuple[str, ...]
    """The likeliest answers, best first."""
    scores: dict[str, float]
    """The log-probability of each candidate and choice."""
    support: tuple[float, ...]
    """Each sentence's probability of being a supporting fact, before any is picked."""
    chains: tuple[Chain, ...]


def selection_key(problem: Problem) -> str:
    return json.dumps(["select", problem.question, [(p.title, p.sentences) for p in problem.paragraphs]])


def missing_models() -> list[HubModel]:
    return [model for model in HUB_MODELS if not model.local_folder()]


class Reader(CachedModel[ReaderNetwork]):
    def __init__(self, checkpoint: Path, preparer: Preparer) -> None:
        with reading_checkpoint(checkpoint) as card:
            self.settings, self.trained_on = ReaderSettings(**card["settings"]), str(card["trained_on"])
        self.checkpoint, self.preparer = checkpoint, preparer
        self.provenance = {
            "checkpoint": file_digest(checkpoint),
            "reader": ENCODER.version,
        } | preparer.provenance
        shelf = Shelf("srlgrn", digest(self.provenance), is_seeded=True)
        super().__init__(shelf, preparer.device, [ENCODER])

    def choose(self, problems: Sequence[Problem]) -> list[Chosen]:
        found = self.shelf.get(problems, selection_key, self._choose, "Choosing paragraphs", 128)
        return [load(Chosen, value, "a cached selection") for value in found]

    def run(self, requests: Sequence[Request]) -> list[Outcome]:
        # Work can stop only between batches, and small ones cost nothing here.
        found = self.shelf.get(requests, lambda request: request.key, self._run, "Reading", 2)
        return [load(Outcome, value, "a cached answer") for value in found]

    def load(self) -> ReaderNetwork:
        network = load_trained(lambda _: pretrained_reader(self.settings), "srlgrn", self.checkpoint)
        network.encoder = network.encoder.merge_and_unload()
        return for_inference(network, self.preparer.device)

    def _choose(self, problems: Sequence[Problem]) -> list[bytes]:
        cues = self.preparer.cues(problems)
        with self.loaded() as network:
            selections = list(map(network.selector.select, cues))
            untagged = fitted_lines(network.tokenizer, problems, [s.chosen for s in selections])
        groups = self.preparer.with_roles(untagged)
        return [
            json.dumps(asdict(Chosen(selection, question, tuple(sentences)))).encode()
            for selection, (question, *sentences) in zip(selections, groups, strict=True)
        ]

    def _run(self, requests: Sequence[Request]) -> list[bytes]:
        """One at a time: a passage is long enough to keep the cores busy, and then needs no padding."""
        with self.loaded() as network:
            return [json.dumps(asdict(read(network, request))).encode() for request in requests]


@torch.inference_mode()
def read(network: ReaderNetwork, request: Request) -> Outcome:
    passage = Passage.of(network.tokenizer, request.question, request.sentences)
    ((types, edges, sentences),) = network([passage])
    answers = Answers(passage, types.cpu().numpy(), edges.cpu().numpy())
    candidates = answers.best()
    return Outcome(
        tuple(candidates),
        {answer: round(answers.score(answer), 5) for answer in (*candidates, *request.choices)},
        tuple(round(share, 6) for share in network.chain.first_step(sentences).tolist()),
        tuple(network.chain.search(sentences, [line.title for line in request.sentences])[:LISTED_CHAINS]),
    )
