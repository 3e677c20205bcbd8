"""The two encoders, behind one interface: ours, which is a reader and rounds, and the paper's."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hopscope.core.contract.errors import InputError
from hopscope.core.systems.prover.heads import Encoding
from hopscope.core.systems.prover.inputs import link
from hopscope.core.systems.prover.logic import ANYONE, Literal, Meaning
from hopscope.core.systems.prover.problems import Problem
from hopscope.core.systems.prover.reader import Reader
from hopscope.core.systems.prover.rounds import Rounds
from hopscope.core.systems.prover.tokens import singular_names

if TYPE_CHECKING:
    from hopscope.core.models.joint.encoder import TunedEncoder


class Understood(NamedTuple):
    theory: list[Meaning]
    claims: list[Literal]


class RoundsEncoder(nn.Module):
    def __init__(self, reader: Reader, rounds: Rounds) -> None:
        super().__init__()
        self.reader, self.rounds = reader, rounds
        self.width, self.pair_width = rounds.width, rounds.pair_width

    def understand(self, problems: Sequence[Problem]) -> list[Understood]:
        """A statement in which the reader finds no claim matches nothing."""
        groups = [
            singular_names(one.sentences, [query.statement for query in one.queries]) for one in problems
        ]
        texts = list(dict.fromkeys(chain(*groups)))
        means = {text: reading.meaning for text, reading in zip(texts, self.reader.read(texts), strict=True)}
        return [
            Understood(
                [means[text] for text in group[:count]],
                [next(iter(means[text].conclusions), Literal(ANYONE, "")) for text in group[count:]],
            )
            for group, count in zip(groups, (len(one.sentences) for one in problems), strict=True)
        ]

    def forward(self, problems: Sequence[Problem]) -> Encoding:
        encoding: Encoding = self.rounds([link(*one)[0] for one in self.understand(problems)])[0]
        return encoding

    def statements(self, problems: Sequence[Problem]) -> Tensor:
        """The encoding's `statement` alone, which is all that an answer needs."""
        return self.rounds.statements([link(*one, whole=False)[0] for one in self.understand(problems)])


class WholeTheoryEncoder(nn.Module):
    """The paper's: a transformer reads the theory and then the statement, anew for each statement."""

    pair_width = 0

    def __init__(self, tuned: "TunedEncoder") -> None:
        super().__init__()
        self.pinned, self.tokenizer, self.backbone = tuned.settings, tuned.tokenizer, tuned.backbone
        self.width = self.backbone.config.hidden_size
        self.naf, self.kind = nn.Linear(self.width, self.width), nn.Linear(self.width, 1)

    def tokens(self, sentences: Sequence[str], statement: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids, and each sentence's span in them."""
        *parts, asked = self.tokenizer(
            [f" {text}" for text in (*sentences, statement)], add_special_tokens=False
        )["input_ids"]
        start, end = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        ids = [start, *chain(*parts), end, end, *asked, end]
        if len(ids) > (limit := self.tokenizer.model_max_length):
            raise InputError(f"the theory and statement have {len(ids):,} tokens; this encoder reads {limit}")
        return ids, list(pairwise(accumulate(map(len, parts), initial=1)))

    def statements(self, problems: Sequence[Problem]) -> Tensor:
        return self.forward(problems).statement

    def kinds(self, nodes: Tensor) -> Tensor:
        """A logit for each node's being a rule."""
        logits: Tensor = self.kind(nodes)[..., 0]
        return logits

    def forward(self, problems: Sequence[Problem]) -> Encoding:
        inputs = [self.tokens(one.sentences, query.statement) for one in problems for query in one.queries]
        device, size = self.naf.weight.device, 1 + max(len(spans) for _, spans in inputs)
        ids = pad_sequence([torch.tensor(ids) for ids, _ in inputs], True, -1).to(device)
        states = self.backbone(
            ids.masked_fill(ids < 0, self.tokenizer.pad_token_id), ids >= 0
        ).last_hidden_state
        means = torch.zeros(len(inputs), size - 1, ids.shape[1])
        for row, (_, spans) in enumerate(inputs):
            for place, (start, end) in enumerate(spans):
                means[row, place, start:end] = 1 / (end - start)
        nodes = torch.cat([means.to(states) @ states, self.naf(states[:, :1])], 1)
        is_sentence = nn.functional.pad(means.any(2), (0, 1)).to(device)
        return Encoding(
            states[:, 0],
            nodes,
            nodes.new_zeros(len(inputs), size, size, 0),
            is_sentence | (torch.arange(size, device=device) == size - 1),
            is_sentence & (self.kinds(nodes) > 0),
        )
