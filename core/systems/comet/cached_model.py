"""A trained COMET. Its results are cached by content, and GPT-2 loads only when one is missing."""

import json
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.cards import reading_checkpoint
from hopscope.core.runtime.files import digest, file_digest
from hopscope.core.systems.comet.completions import Completion, Decoding, Prompt
from hopscope.core.systems.comet.data import BASES
from hopscope.core.systems.comet.facts import Fact, phrase
from hopscope.core.systems.comet.novelty import Seen
from hopscope.core.systems.comet.settings import GPT2, CometSettings

if TYPE_CHECKING:
    from hopscope.core.systems.comet.network import CometNetwork

KIND = "comet"
END_SIGN = "∎"
_HYPOTHESES_AT_ONCE = 48


class Comet(CachedModel["CometNetwork"]):
    def __init__(self, checkpoint: Path, device: torch.device) -> None:
        with reading_checkpoint(checkpoint) as card:
            if card["architecture"] != KIND:
                raise ValueError(KIND)
            self.settings, self.seen = CometSettings(**card["settings"]), Seen.from_text(card["seen"])
            self.base = BASES[self.settings.base]
        self.checkpoint = checkpoint
        self.provenance = {f"comet-{self.base.name}": file_digest(checkpoint), "language_model": GPT2.version}
        super().__init__(
            Shelf(f"comet-{self.base.name}", digest(self.provenance), is_seeded=True), device, [GPT2]
        )

    def load(self) -> "CometNetwork":
        from hopscope.core.runtime.adapters import load_trained
        from hopscope.core.systems.comet.network import CometNetwork

        return load_trained(lambda _: CometNetwork(self.settings), KIND, self.checkpoint).frozen(self.device)

    def complete(self, prompts: Sequence[Prompt], decoding: Decoding) -> list[list[Completion]]:
        """For each prompt its distinct objects, best first."""
        self._check([prompt.relation for prompt in prompts])

        def compute(batch: Sequence[Prompt]) -> list[list[Any]]:
            with self.loaded() as network:
                from hopscope.core.systems.comet.search import decode

                groups = decode(network, batch, decoding)
            return [[_record(network, one.tokens, one.scores) for one in group] for group in groups]

        size = max(_HYPOTHESES_AT_ONCE // decoding.count, 1)
        rows = self.shelf.get_json(
            prompts, lambda p: completion_key(p, decoding), compute, "Writing objects", size
        )
        found = []
        for prompt, row in zip(prompts, rows, strict=True):
            distinct: dict[str, Completion] = {}
            for record in row:
                distinct.setdefault(record[0], self._completion(prompt, *record))
            found.append([completion for completion in distinct.values() if completion.text])
        return found

    def rate(self, facts: Sequence[Fact]) -> list[Completion]:
        """Given objects, scored as if they had been written."""

        def compute(batch: Sequence[Fact]) -> list[Any]:
            scored = zip(batch, self.token_scores(batch), strict=True)
            with self.loaded() as network:
                return [_record(network, network.vocabulary.example(f).targets, row) for f, row in scored]

        rows = self.shelf.get_json(
            facts, lambda fact: json.dumps(["rate", fact]), compute, "Scoring objects", 64
        )
        return [self._completion(Prompt(*fact[:2]), *row) for fact, row in zip(facts, rows, strict=True)]

    def token_scores(self, facts: Sequence[Fact]) -> list[list[float]]:
        self._check([fact.relation for fact in facts])
        with self.loaded() as network:
            from hopscope.core.systems.comet.search import token_scores

            return token_scores(network, facts)

    def _completion(self, prompt: Prompt, text: str, pieces: list[str], scores: list[float]) -> Completion:
        return Completion.of(text, pieces, scores, self.seen.novelty(Fact(*prompt, text)))

    def _check(self, relations: Sequence[str]) -> None:
        if foreign := set(relations) - self.base.prompts.keys():
            raise InputError(
                f"{self.checkpoint.name} was trained on {self.base.title}, which has no {min(foreign)}"
            )


def _record(network: "CometNetwork", tokens: Sequence[int], scores: Sequence[float]) -> list[Any]:
    vocabulary = network.vocabulary
    pieces = [*(vocabulary.texts[token] for token in tokens[:-1]), END_SIGN]
    return [phrase(vocabulary.decode(tokens[:-1])), pieces, [round(score, 4) for score in scores]]


def completion_key(prompt: Prompt, decoding: Decoding) -> str:
    method, _, seed = astuple(decoding)
    return json.dumps([prompt, method, decoding.count, seed if method == "top-k" else 0])
