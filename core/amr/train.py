"""Fine-tune Flan-T5 small into an AMR parser.

The pretrained token vectors stay frozen, so a word that the corpora lack is copied as well as
any other. Only the layers and the vectors of the new syntax tokens learn.
"""

import random
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import penman
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration

from hopscope.core.amr.corpora import TRAINING_WEIGHTS, read_corpus
from hopscope.core.amr.linearise import SPACE, choose_new_tokens, encode_piece, extend_tokenizer, linearise
from hopscope.core.amr.weights import save_parser
from hopscope.core.runtime.adapters import trained_weights, training_type
from hopscope.core.runtime.batches import packed
from hopscope.core.runtime.fit import fit, join_processes, leave_unless_main
from hopscope.core.runtime.hub import FLAN_SMALL

STEPS = 4200
BATCH_TOKENS = 1500
MAX_GRAPH_TOKENS = 110
# T5's tensors differ a hundredfold in scale, so each learns in proportion to its own.
RELATIVE_RATE, NEW_TOKEN_BOOST = 2.5e-3, 4
END, UNKNOWN = 1, 2  # T5's ids for </s> and <unk>.

Pair = tuple[list[int], list[int]]


class Student(nn.Module):
    """T5 with trainable vectors for new tokens, and a softmax over the corpora's tokens only."""

    def __init__(
        self, base: T5ForConditionalGeneration, spellings: list[list[int]], seen: Tensor, known: int
    ):
        super().__init__()
        self.encoder, self.decoder = base.encoder, base.decoder
        self.known = known
        self.inputs = base.shared.requires_grad_(False)
        self.encoder.embed_tokens = self.decoder.embed_tokens = self.inputs
        outputs = base.lm_head.weight.detach()
        self.new_inputs = nn.Parameter(self._start_from(self.inputs.weight, spellings))
        self.new_outputs = nn.Parameter(self._start_from(outputs, spellings))
        self.seen_outputs = nn.Buffer(outputs[seen], persistent=False)
        column = torch.zeros(known + len(spellings), dtype=torch.long)
        column[seen] = torch.arange(len(seen))
        column[known:] = len(seen) + torch.arange(len(spellings))
        self.column = nn.Buffer(column, persistent=False)

    @staticmethod
    def _start_from(table: Tensor, spellings: list[list[int]]) -> Tensor:
        means = torch.stack([table[ids].mean(0) for ids in spellings])
        return means + 0.3 * table.std() * torch.randn_like(means)

    def forward(self, sentences: Tensor, graphs: Tensor) -> Tensor:
        mask = sentences != 0
        memory = self.encoder(input_ids=sentences, attention_mask=mask).last_hidden_state
        previous = nn.functional.pad(graphs[:, :-1], (1, 0))
        vectors = torch.where(
            (previous >= self.known)[..., None],
            nn.functional.embedding((previous - self.known).clamp(min=0), self.new_inputs),
            self.inputs(previous.clamp(max=self.known - 1)),
        )
        states = self.decoder(
            inputs_embeds=vectors, encoder_hidden_states=memory, encoder_attention_mask=mask, use_cache=False
        ).last_hidden_state[graphs != 0]
        logits = torch.cat([states @ self.seen_outputs.T, states @ self.new_outputs.T], dim=1)
        return nn.functional.cross_entropy(logits, self.column[graphs[graphs != 0]])


def as_typed(sentence: str) -> str:
    """Undo a corpus's tokenisation, since users type plain text.

    >>> as_typed("I do n't know , sir .")
    "I don't know, sir."
    """
    return re.sub(r" (?=[,.;:!?]|n't\b|'(s|re|ve|ll|d|m)\b)", "", sentence).replace(" - ", "-")


def plan_batches(corpora: dict[str, list[Pair]], steps: int) -> list[list[Pair]]:
    """Batches of like length, round after round. The last fifth leans on the best corpora."""
    draw = random.Random(0)
    plan: list[list[Pair]] = []
    while len(plan) < steps:
        pairs: list[Pair] = []
        for name, corpus in corpora.items():
            weight = TRAINING_WEIGHTS[name]
            share = weight / 8 if weight > 1 or len(plan) < 0.8 * steps else weight / 20
            pairs += draw.sample(corpus, round(len(corpus) * share))
        pairs.sort(key=lambda pair: len(pair[1]) + draw.uniform(0, 6))
        round_batches = packed(pairs, lambda pair: len(pair[0]) + len(pair[1]), BATCH_TOKENS)
        draw.shuffle(round_batches)
        plan += round_batches
    return plan


def encode_corpora(trees: dict[str, list[penman.Tree]], tokenizer: Tokenizer) -> dict[str, list[Pair]]:
    """Long graphs cost much and teach little about questions, so they are left out."""
    encode = cache(lambda piece: encode_piece(piece, tokenizer))
    corpora = {}
    for name, corpus in trees.items():
        sentences = tokenizer.encode_batch([as_typed(tree.metadata["snt"]) for tree in corpus])
        graphs = [[token for piece in linearise(tree) for token in encode(piece)] + [END] for tree in corpus]
        corpora[name] = [
            (sentence.ids, graph)
            for sentence, graph in zip(sentences, graphs, strict=True)
            if len(graph) <= MAX_GRAPH_TOKENS and UNKNOWN not in graph
        ]
    return corpora


def _learning_rate(name: str, tensor: Tensor) -> float:
    scale = tensor.detach().square().mean().sqrt().item()
    return RELATIVE_RATE * scale * (NEW_TOKEN_BOOST if name.startswith("new_") else 1)


def train_parser(
    data_folder: Path, output: Path, state_file: Path, device: torch.device, steps: int = STEPS
) -> None:
    join_processes(device)
    torch.manual_seed(0)
    trees = {name: read_corpus(name, data_folder) for name in TRAINING_WEIGHTS}
    original: Tokenizer = FLAN_SMALL.load(AutoTokenizer).backend_tokenizer
    public = (tree for name, corpus in trees.items() if not name.startswith("questions") for tree in corpus)
    new_tokens = choose_new_tokens(map(linearise, public), original)
    corpora = encode_corpora(trees, extend_tokenizer(original, new_tokens))

    known = original.get_vocab_size()
    used = {
        token
        for corpus in corpora.values()
        for pair in corpus
        for token in pair[0] + pair[1]
        if token < known
    }
    base = FLAN_SMALL.load(T5ForConditionalGeneration, dropout_rate=0.0, dense_act_fn="gelu_pytorch_tanh")
    spellings = [original.encode(t.replace(SPACE, " "), add_special_tokens=False).ids for t in new_tokens]
    student = Student(base, spellings, torch.tensor(sorted(used)), known).to(device)
    student.seen_outputs.data = student.seen_outputs.to(training_type(device))
    trained = trained_weights(student)
    groups = [{"params": [tensor], "lr": _learning_rate(name, tensor)} for name, tensor in trained.items()]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    plan = plan_batches(corpora, steps)

    def loss_of(pairs: Sequence[Pair]) -> Tensor:
        sides = ([torch.tensor(ids) for ids in side] for side in zip(*pairs, strict=True))
        loss: Tensor = student(*(pad_sequence(side, batch_first=True).to(device) for side in sides))
        return loss

    fit(
        student, optimizer, plan[:steps], loss_of, state_file, "Training the AMR parser", mixed_precision=True
    )
    leave_unless_main(device)
    save_parser(trained, new_tokens, output)
