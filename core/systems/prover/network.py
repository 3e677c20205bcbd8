"""PRover whole: an encoder, the three modules, and the decoder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn

from hopscope.core.runtime.adapters import load_trained, save_trained
from hopscope.core.runtime.files import CHECKPOINTS
from hopscope.core.runtime.settings import read_settings
from hopscope.core.systems.prover.decoder import Pair, decode
from hopscope.core.systems.prover.encoders import RoundsEncoder, WholeTheoryEncoder
from hopscope.core.systems.prover.heads import Heads, possible_edges
from hopscope.core.systems.prover.logic import NAF, Proof
from hopscope.core.systems.prover.problems import Problem
from hopscope.core.systems.prover.reader import Reader
from hopscope.core.systems.prover.rounds import Rounds
from hopscope.core.systems.prover.settings import ROUNDS, Settings

CHECKPOINT = CHECKPOINTS / "prover.safetensors"


@dataclass(frozen=True)
class Prediction:
    logit: float
    """Of the statement's being true."""
    nodes: dict[int, float]
    """Every node's probability of being in the proof."""
    edges: dict[Pair, float]
    """The proof's edges, with their probabilities."""
    joining: list[Pair]
    is_connected: bool
    rules: frozenset[int]

    @property
    def answer(self) -> bool:
        return self.logit > 0

    @property
    def proof(self) -> Proof:
        return Proof(
            frozenset(node for node, share in self.nodes.items() if share > 0.5), frozenset(self.edges)
        )


class Network(nn.Module):
    def __init__(
        self, settings: Settings, vocabulary: Sequence[str] = (), pinned: dict[str, Any] | None = None
    ) -> None:
        """`pinned` is what training noted of a Hugging Face encoder, such as its revision."""
        super().__init__()
        self.settings = settings
        self.encoder: RoundsEncoder | WholeTheoryEncoder
        if settings.encoder == ROUNDS:
            self.encoder = RoundsEncoder(Reader(vocabulary, settings.reader_width), Rounds(settings.width))
        else:
            from hopscope.core.models.joint.encoder import EncoderSettings, TunedEncoder

            wanted = {"name": settings.encoder, "lora_rank": settings.lora_rank} | (pinned or {})
            self.encoder = WholeTheoryEncoder(
                TunedEncoder(read_settings(EncoderSettings, wanted, "the encoder"), 1)
            )
        self.heads = Heads(self.encoder.width, self.encoder.pair_width)

    @torch.no_grad()
    def predict(self, problems: Sequence[Problem]) -> list[Prediction]:
        """For each statement of each problem."""
        encoding = self.encoder(problems)
        shares = self.heads.node(encoding.nodes).sigmoid() * encoding.is_real
        wanted, last = possible_edges(shares > 0.5, encoding.is_rule), shares.shape[1] - 1
        allowed: list[dict[Pair, float]] = [{} for _ in shares]
        for (row, source, target), share in zip(
            wanted.nonzero().tolist(), self.heads.edges(encoding, wanted).sigmoid().tolist(), strict=True
        ):
            allowed[row][NAF if source == last else source, target] = share
        counts = [len(problem.sentences) for problem in problems for _ in problem.queries]
        logits, predictions = self.heads.answer(encoding.statement).tolist(), []
        for count, logit, row, edges, is_rule in zip(
            counts, logits, shares.tolist(), allowed, encoding.is_rule.tolist(), strict=True
        ):
            nodes = {node: row[node] for node in (*range(count), NAF)}
            found = decode([node for node, share in nodes.items() if share > 0.5], edges)
            taken = {edge: edges[edge] for edge in found.edges}
            rules = frozenset(n for n in nodes if is_rule[n])
            predictions.append(Prediction(logit, nodes, taken, found.joining, found.is_connected, rules))
        return predictions

    def save(self, path: Path) -> None:
        encoder = self.encoder
        parts = (
            {"vocabulary": encoder.reader.vocabulary}
            if isinstance(encoder, RoundsEncoder)
            else {"pinned": asdict(encoder.pinned)}
        )
        save_trained(self, "prover", {"settings": asdict(self.settings) | parts}, path)


def load_network(path: Path = CHECKPOINT) -> Network:
    def build(saved: dict[str, Any]) -> Network:
        parts = {name: saved.pop(name) for name in ("vocabulary", "pinned") if name in saved}
        return Network(read_settings(Settings, saved, "prover"), **parts)

    return load_trained(build, "prover", path)
