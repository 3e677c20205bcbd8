"""The tagger's network. MiniLM reads a sentence once; a small LSTM then reads it for each predicate."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hopscope.core.roles.chain import TagChain
from hopscope.core.runtime.adapters import WITHOUT_DROPOUT, with_lora
from hopscope.core.runtime.hub import MINILM

MAX_WORDS, PIECES_PER_WORD = 160, 3
"""Together they keep a sentence within the encoder's 512 positions."""
WIDTH = 256
_RANK, _REACH, _HIDDEN_SHARE = 16, 12, 0.06


class RoleNetwork(nn.Module):
    def __init__(self, tags: Sequence[str], encoder: Any, tokenizer: Any) -> None:
        super().__init__()
        self.tags, self.tokenizer = list(tags), tokenizer
        self._pieces = lru_cache(100_000)(self._split)
        self.encoder = with_lora(encoder, _RANK)
        self.layer_mix = nn.Parameter(torch.linspace(-1, 1, encoder.config.num_hidden_layers))
        self.narrow = nn.Linear(encoder.config.hidden_size, WIDTH)
        self.case = nn.Embedding(3, WIDTH)
        self.context = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.norm, self.dropout = nn.LayerNorm(WIDTH), nn.Dropout(0.15)
        self.is_predicate = nn.Linear(WIDTH, 1)
        self.as_word, self.as_predicate = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.offset = nn.Embedding(2 * _REACH + 1, WIDTH)
        self.reader = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.emit = nn.Linear(2 * WIDTH, len(tags))
        self.chain = TagChain(tags)
        nn.init.normal_(self.case.weight, std=0.02)
        nn.init.normal_(self.offset.weight, std=0.3)

    def encode(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """[sentences, words, width]. Short sentences are padded, which changes their states a little."""
        rows, firsts = [], []
        for words in sentences:
            row, first = [self.tokenizer.cls_token_id], []
            for word in words:
                first.append(len(row))
                row += self._pieces(word)
            rows.append([*row, self.tokenizer.sep_token_id])
            firsts.append(first)
        ids = self._padded(rows)
        is_real = ids != 0
        if self.training:
            ids = ids.masked_fill(torch.rand_like(ids.float()) < _HIDDEN_SHARE, self.tokenizer.mask_token_id)
        layers = self.encoder(input_ids=ids, attention_mask=is_real, output_hidden_states=True).hidden_states
        mixed: Any = sum(w * layer for w, layer in zip(self.layer_mix.softmax(0), layers[1:], strict=True))
        states = self.narrow(mixed[torch.arange(len(rows))[:, None], self._padded(firsts)])
        # MiniLM is uncased, and capitals mark the names.
        states = states + self.case(
            self._padded([[w[0].isupper() + w.isupper() for w in s] for s in sentences])
        )
        states = self.dropout(states)
        result: Tensor = self.dropout(self.norm(states + self.context(states)[0]))
        return result

    def tag_scores(self, states: Tensor, rows: Tensor, places: Tensor) -> Tensor:
        """[predicates, words, tags], for the predicates at these places of these sentences."""
        gain, shift = self.as_predicate(states[rows, places])[:, None].chunk(2, dim=2)
        offsets = torch.arange(states.shape[1], device=states.device) - places[:, None]
        position = self.offset(offsets.clamp(-_REACH, _REACH) + _REACH).to(shift.dtype)
        pairs = (self.as_word(states).index_select(0, rows) * (1 + gain) + shift + position).relu()
        scores: Tensor = self.emit(torch.cat([pairs, self.reader(pairs)[0]], dim=2))
        return scores

    def _split(self, word: str) -> list[int]:
        ids: list[int] = self.tokenizer.backend_tokenizer.encode(word, add_special_tokens=False).ids
        # An id of 0 is padding, even if the text spells it out.
        return [piece for piece in ids if piece][:PIECES_PER_WORD] or [self.tokenizer.unk_token_id]

    def _padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(self.layer_mix.device)


def pretrained_network(tags: Sequence[str], dtype: torch.dtype = torch.float32) -> RoleNetwork:
    from transformers import AutoModel, AutoTokenizer

    options = WITHOUT_DROPOUT | {"attn_implementation": "eager", "add_pooling_layer": False}
    tokenizer = MINILM.load(AutoTokenizer)
    tokenizer.backend_tokenizer.no_padding()
    return RoleNetwork(tags, MINILM.load(AutoModel, dtype=dtype, **options), tokenizer)
