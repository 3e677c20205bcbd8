"""GPT-2 reading trees of `subject relation object`, with a head over its lowercase tokens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import GPT2Config, GPT2Model
from transformers.pytorch_utils import Conv1D

from hopscope.core.runtime.adapters import training_type, with_lora
from hopscope.core.runtime.kernels import for_inference
from hopscope.core.systems.comet.data import BASES
from hopscope.core.systems.comet.facts import Fact
from hopscope.core.systems.comet.inputs import Example, Row, Step, Tree
from hopscope.core.systems.comet.settings import GPT2, HEAD_WIDTH, CometSettings

END_MARK = "<|endoftext|>"
SUBJECT, OBJECT, FIRST_RELATION = 0, 1, 2
_OPTIONS: dict[str, Any] = {
    "activation_function": "gelu_pytorch_tanh",
    "attn_implementation": "eager",
    "attn_pdrop": 0.0,
    "embd_pdrop": 0.0,
    "resid_pdrop": 0.0,
}


class Vocabulary:
    """Facts are in lower case, so tokens with capitals are left out: a third of the head's work."""

    def __init__(self, tokenizer: Tokenizer, prompts: dict[str, str]) -> None:
        self.tokenizer = tokenizer
        texts = tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())])
        self.kept = [token for token, text in enumerate(texts) if text == text.lower()]
        self.texts = [texts[token] for token in self.kept]
        self._places = {token: place for place, token in enumerate(self.kept)}
        self.end = self._places[tokenizer.get_vocab()[END_MARK]]
        # A user's text that spells the end mark stays text.
        tokenizer.encode_special_tokens = True
        self.relations = {
            relation: [(token, role) for token in self.encode(words)]
            for role, (relation, words) in enumerate(prompts.items(), FIRST_RELATION)
        }

    def encode(self, text: str) -> list[int]:
        return [self._places[token] for token in self.tokenizer.encode(f" {text.lower()}").ids]

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self.tokenizer.decode([self.kept[token] for token in tokens]))

    def prompt(self, subject: str, relation: str) -> list[Step]:
        return [(token, SUBJECT) for token in (self.end, *self.encode(subject))] + self.relations[relation]

    def example(self, fact: Fact) -> Example:
        tokens = self.encode(fact.object)
        steps = self.prompt(fact.subject, fact.relation) + [(token, OBJECT) for token in tokens]
        return Example(steps, [*tokens, self.end])


class CometNetwork(nn.Module):
    def __init__(
        self,
        settings: CometSettings,
        frozen_type: torch.dtype = torch.float32,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        super().__init__()
        self.settings, prompts = settings, BASES[settings.base].prompts
        tokenizer = tokenizer or Tokenizer.from_file(str(GPT2.folder() / "tokenizer.json"))
        self.vocabulary = Vocabulary(tokenizer, prompts)
        size = len(self.vocabulary.kept)
        body = GPT2.load(GPT2Model, **_OPTIONS) if settings.pretrained else _untrained(settings, size)
        _use_linear_layers(body)
        width = body.config.n_embd
        self.head = nn.Linear(width, size, device="meta")
        self.head.bias = nn.Parameter(torch.zeros(size))
        if settings.pretrained:
            table = body.wte.weight.detach()[self.vocabulary.kept]
            body.wte = nn.Embedding.from_pretrained(table)
            # Centring changes no probability. GPT-2's logits lie near -100, where bfloat16 is too coarse.
            self.head.weight = nn.Parameter((table - table.mean(0)).to(frozen_type), requires_grad=False)
            body = with_lora(body, settings.rank, r".*\.(c_attn|c_proj|c_fc)")
            for name, module in body.named_modules():
                if name.endswith("base_layer"):
                    module.to(frozen_type)
                elif isinstance(module, nn.LayerNorm):
                    module.requires_grad_()
                elif hasattr(module, "base_layer"):
                    module.cast_input_dtype_enabled = False
        else:
            self.head.weight = body.wte.weight
        self.body = body
        self.roles = nn.Embedding.from_pretrained(
            torch.zeros(FIRST_RELATION + len(prompts), width), freeze=False
        )

    def frozen(self, device: torch.device) -> "CometNetwork":
        """Ready to write: the adapters merged in, and the linear maps in the device's fastest type."""
        if self.settings.pretrained:
            self.body = self.body.merge_and_unload()
        if not self.settings.pretrained or training_type(device) == torch.float32:
            return for_inference(self, device)
        for module in self.modules():
            if isinstance(module, nn.Linear):
                module.to(training_type(device))
        return self.to(device).eval().requires_grad_(False)

    @contextmanager
    def running(self) -> Iterator[None]:
        weight = self.head.weight
        is_mixed = weight.dtype == torch.bfloat16
        with torch.inference_mode(), torch.autocast(weight.device.type, torch.bfloat16, enabled=is_mixed):
            yield

    def states(self, trees: Sequence[Tree], first: int = 0, cache: Any = None) -> Tensor:
        """[trees, nodes, width], for the nodes from `first` on. The cache holds those before."""
        size, device = max(map(len, trees)), self.head.bias.device
        inputs = np.zeros((len(trees), size - first, 3), np.int64)
        sight = np.zeros((len(trees), 1, size - first, size), bool)
        sight[..., 0] = True
        for place, tree in enumerate(trees):
            inputs[place, : len(tree) - first, :2] = tree.steps[first:]
            inputs[place, : len(tree) - first, 2] = [len(path) - 1 for path in tree.paths[first:]]
            sight[place, 0, : len(tree) - first, : len(tree)] = tree.sight(first)
        tokens, roles, positions = torch.from_numpy(inputs).to(device).unbind(2)
        states: Tensor = self.body(
            inputs_embeds=self.body.wte(tokens) + self.roles(roles),
            position_ids=positions,
            attention_mask=torch.where(torch.from_numpy(sight).to(device), 0.0, -torch.inf),
            cache=cache,
            use_cache=cache is not None,
        ).last_hidden_state
        return states

    def next_tokens(self, states: Tensor) -> Tensor:
        """Log probabilities."""
        logits: Tensor = self.head(states)
        return logits.log_softmax(-1, dtype=torch.float32)

    def forward(self, rows: Sequence[Row]) -> Tensor:
        """The log probability of every target, example after example."""
        states = self.states([row.tree for row in rows])
        sources = [place * states.shape[1] + node for place, row in enumerate(rows) for node in row.sources]
        nodes, places = torch.tensor(sources, device=states.device).unique(return_inverse=True)
        targets = [token for row in rows for example in row.examples for token in example.targets]
        return self.next_tokens(states.flatten(0, 1)[nodes])[places, targets]


def _untrained(settings: CometSettings, size: int) -> Any:
    heads = settings.width // HEAD_WIDTH
    shape = {"n_embd": settings.width, "n_layer": settings.layers, "n_head": heads}
    return GPT2Model(GPT2Config(vocab_size=size, bos_token_id=None, eos_token_id=None, **shape, **_OPTIONS))


def _use_linear_layers(body: nn.Module) -> None:
    """GPT-2 has a linear layer of its own, which the fast kernels do not know."""
    for parent in list(body.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, Conv1D):
                linear = nn.Linear(layer.nx, layer.nf, device="meta")
                linear.weight, linear.bias = nn.Parameter(layer.weight.detach().T.contiguous()), layer.bias
                setattr(parent, name, linear)
