"""The reader: an encoder, two graph convolutions, and heads for facts, answer type and span."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hopscope.core.arrays import Array
from hopscope.core.models.layers import mlp
from hopscope.core.runtime.adapters import WITHOUT_DROPOUT, with_lora
from hopscope.core.runtime.hub import HubModel
from hopscope.core.systems.srlgrn.chain import ChainSelector
from hopscope.core.systems.srlgrn.graph import QUESTION, TITLE
from hopscope.core.systems.srlgrn.inputs import Passage
from hopscope.core.systems.srlgrn.selector import Selector
from hopscope.core.systems.srlgrn.settings import ReaderSettings

ENCODER = HubModel("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf", 327_500_000)
ANSWER_TYPES = ("span", "yes", "no")
ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM-TMP", "ARGM-LOC", "ARGM-MNR", "ARGM-ADJ", "TITLE")
WIDTH, _RANK, _BARRED = 96, 8, -1e4
_LINK_KINDS = 5


class Output(NamedTuple):
    types: Tensor
    """Log-probabilities of ANSWER_TYPES."""
    edges: Tensor
    """[tokens, 2]: log-probabilities of the span's start and end."""
    sentences: Tensor
    """A vector for each candidate supporting fact."""


class GraphEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.role, self.predicate = nn.Embedding(len(ROLES) + 1, WIDTH), nn.Linear(WIDTH, WIDTH, bias=False)
        self.link_kinds = nn.Linear(_LINK_KINDS, WIDTH)
        self.first, self.second = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.boundary = nn.Linear(WIDTH, 2)
        nn.init.normal_(self.role.weight, std=0.3)
        nn.init.zeros_(self.boundary.weight)
        nn.init.zeros_(self.boundary.bias)

    def forward(self, passage: Passage, tokens: Tensor, lines: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The lines' new vectors; for each token, the mean of the arguments over it; and span logits."""
        graph, empty = passage.graph, np.zeros((0, len(tokens)), bool)
        covers = np.vstack([empty, *(passage.covering(a.line, a.span) for a in graph.arguments)])
        verbs = np.vstack([empty, *(passage.covering(a.line, a.predicate) for a in graph.arguments)])
        roles = [ROLES.index(a.span.role) + 1 if a.span.role in ROLES else 0 for a in graph.arguments]
        arguments = (
            _means(covers, tokens)
            + self.predicate(_means(verbs, tokens))
            + self.role(torch.tensor(roles, dtype=torch.long, device=tokens.device))
        )
        nodes = torch.cat([lines + self.link_kinds(_tensor(_link_kinds(passage), tokens)), arguments])
        weights = graph.weights + np.eye(len(nodes))
        scale = weights.sum(1) ** -0.5
        spread = _tensor(scale[:, None] * weights * scale, tokens)
        nodes = nodes + self.second(spread @ self.first(spread @ nodes).relu())
        lines, arguments = nodes[: len(lines)], nodes[len(lines) :]
        opens, closes = (covers & ~np.roll(covers, shift, 1) for shift in (1, -1))
        votes = self.boundary(arguments)
        edges = torch.cat([_means(opens.T, votes[:, :1]), _means(closes.T, votes[:, 1:])], 1)
        return lines, _means(covers.T, arguments), edges


def _link_kinds(passage: Passage) -> Array:
    """How many links each line has: to the question, and to its own and the other title and sentences."""
    counts = np.zeros((len(passage.lines), _LINK_KINDS))
    for pair in passage.graph.links:
        for here, there in (pair, pair[::-1]):
            other = passage.lines[there]
            kind = 1 + 2 * (other.title != passage.lines[here].title) + (other.place == TITLE)
            counts[here, 0 if other.place == QUESTION else kind] += 1
    return 3 * np.log1p(counts)


def _tensor(values: Array, like: Tensor) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=like.device)


def _means(members: Array, vectors: Tensor) -> Tensor:
    """The mean of each row's members, or zero."""
    return _tensor(members / np.maximum(members.sum(1, keepdims=True), 1), vectors) @ vectors


class ReaderNetwork(nn.Module):
    def __init__(self, settings: ReaderSettings, pretrained: Any, tokenizer: Any) -> None:
        """`pretrained` is a RoBERTa for question answering, and `tokenizer` a `tokenizers.Tokenizer`."""
        super().__init__()
        self.settings, self.tokenizer, self.padding = settings, tokenizer, pretrained.config.pad_token_id
        self.selector = Selector()
        self.encoder, self.span = with_lora(pretrained.roberta, _RANK), pretrained.qa_outputs.float()
        self.narrow = nn.Sequential(nn.Linear(pretrained.config.hidden_size, WIDTH), nn.Dropout(0.1))
        self.kind = nn.Embedding(6, WIDTH)
        self.answer_type = nn.Linear(3 * WIDTH, len(ANSWER_TYPES))
        self.span_change = mlp(3 * WIDTH, WIDTH, 2)
        self.fact = nn.Sequential(mlp(2 * WIDTH + 2, 2 * WIDTH, WIDTH), nn.LayerNorm(WIDTH))
        self.chain = ChainSelector(WIDTH)
        nn.init.normal_(self.kind.weight, std=0.3)
        for tensor in self.span_change[-1].parameters():
            nn.init.zeros_(tensor)
        # Last, so that the ablation starts from the same weights.
        self.graph = GraphEncoder() if settings.graph else None

    def forward(self, passages: Sequence[Passage]) -> list[Output]:
        rows, device = [torch.tensor(passage.ids) for passage in passages], self.span.weight.device
        ids = pad_sequence(rows, batch_first=True, padding_value=self.padding).to(device)
        is_real = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True).to(device)
        states = self.encoder(input_ids=ids, attention_mask=is_real).last_hidden_state
        narrow = self.narrow(states).float()
        with torch.autocast(device.type, enabled=False):
            parts = zip(passages, narrow, self.span(states.float()), strict=True)
            return [self._heads(p, tokens[: len(p.ids)], edges[: len(p.ids)]) for p, tokens, edges in parts]

    def _heads(self, passage: Passage, tokens: Tensor, edges: Tensor) -> Output:
        members = passage.owners == np.arange(len(passage.lines))[:, None]
        kinds = torch.tensor([min(line.place - QUESTION, 5) for line in passage.lines], device=tokens.device)
        read = lines = _means(members, tokens) + self.kind(kinds)
        arguments = torch.zeros_like(tokens)
        if self.graph is not None:
            lines, arguments, boundaries = self.graph(passage, tokens, read)
            edges = edges + boundaries
        edges = edges + self.span_change(torch.cat([tokens, arguments, _means(members.T, lines)], 1))
        edges = edges.masked_fill(_tensor(passage.edges, tokens) == 0, _BARRED).log_softmax(0)
        # A sentence that holds the answer is nearly always a supporting fact.
        holds_answer = _tensor(members, tokens) @ edges.detach().exp()
        facts = self.fact(torch.cat([read, lines, 4 * holds_answer], 1))
        types = self.answer_type(torch.cat([tokens[0], tokens[1], lines[0]])).log_softmax(0)
        return Output(types, edges, facts[passage.sentences])


def pretrained_reader(settings: ReaderSettings, dtype: torch.dtype = torch.float32) -> ReaderNetwork:
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    options = WITHOUT_DROPOUT | {"attn_implementation": "eager", "dtype": dtype}
    tokenizer = ENCODER.load(AutoTokenizer).backend_tokenizer
    # A user's "</s>" is text.
    tokenizer.encode_special_tokens = True
    return ReaderNetwork(settings, ENCODER.load(AutoModelForQuestionAnswering, **options), tokenizer)
