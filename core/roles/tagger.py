"""Find each sentence's predicates and their arguments. Results are cached by content."""

from collections.abc import Sequence
from pathlib import Path

import torch

from hopscope.core.roles.frames import PREDICATE, PREDICATE_PARTS, Frame, Span, find_words, tagged_spans
from hopscope.core.roles.network import MAX_WORDS, RoleNetwork, pretrained_network
from hopscope.core.runtime.adapters import load_trained
from hopscope.core.runtime.batches import by_length, sliced
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.files import CHECKPOINTS, digest, file_digest
from hopscope.core.runtime.hub import MINILM
from hopscope.core.runtime.kernels import for_inference

CHECKPOINT = CHECKPOINTS / "roles.safetensors"
_BATCH_WORDS = 1500
Tagging = dict[int, list[str]]
"""Every word's tag, for the predicate at each place."""


class RoleTagger(CachedModel[RoleNetwork]):
    def __init__(self, checkpoint: Path, device: torch.device) -> None:
        super().__init__(
            Shelf("roles", digest(file_digest(checkpoint)), is_seeded=True),
            device,
            [MINILM],
        )
        self.checkpoint = checkpoint

    def tag(self, sentences: Sequence[str]) -> list[list[Frame]]:
        """A predicate with no argument, such as an auxiliary, is left out. So are words past the 160th."""
        found = self.shelf.get_json(sentences, str, self._find_spans, "Tagging semantic roles", 1024)
        return [
            [_frame(sentence, spans) for spans in frames]
            for sentence, frames in zip(sentences, found, strict=True)
        ]

    @torch.inference_mode()
    def tag_words(
        self, sentences: Sequence[Sequence[str]], predicates: Sequence[Sequence[int]] | None = None
    ) -> list[Tagging]:
        """Tag sentences that are already cut into words, at the given predicates or at those it finds."""
        results: list[Tagging] = [{} for _ in sentences]
        with self.loaded() as network:
            # Equal lengths need no padding, so a sentence's tags do not depend on its batch.
            for length, equals in by_length(min(len(words), MAX_WORDS) for words in sentences).items():
                for rows in sliced(equals, _BATCH_WORDS // length):
                    states = network.encode([sentences[row][:length] for row in rows])
                    marks = network.is_predicate(states)[..., 0] > 0
                    if predicates is not None:
                        given = [[place in predicates[row] for place in range(length)] for row in rows]
                        marks = marks.new_tensor(given)
                    if marks.any():
                        found = marks.nonzero()
                        paths = network.chain.best(network.tag_scores(states, *found.T))
                        for (row, place), path in zip(found.tolist(), paths.tolist(), strict=True):
                            results[rows[row]][place] = [network.tags[tag] for tag in path]
        return results

    def load(self) -> RoleNetwork:
        network = load_trained(lambda saved: pretrained_network(saved["tags"]), "roles", self.checkpoint)
        network.encoder = network.encoder.merge_and_unload()
        return for_inference(network, self.device)

    def _find_spans(self, sentences: Sequence[str]) -> list[list[list[tuple[str, int, int]]]]:
        """For each sentence and predicate: the predicate's role and characters, then its arguments'."""
        words = [find_words(sentence) for sentence in sentences]
        taggings = self.tag_words([[word[0].replace("’", "'") for word in row] for row in words])
        return [
            [
                [
                    (role, row[first].start(), row[after - 1].end())
                    for role, first, after in [(PREDICATE, place, place + 1), *arguments]
                ]
                for place, tags in tagging.items()
                if (arguments := [span for span in tagged_spans(tags) if span[0] not in PREDICATE_PARTS])
            ]
            for row, tagging in zip(words, taggings, strict=True)
        ]


def _frame(sentence: str, spans: Sequence[tuple[str, int, int]]) -> Frame:
    predicate, *arguments = (Span(role, start, end, sentence[start:end]) for role, start, end in spans)
    return Frame(predicate, tuple(arguments))
