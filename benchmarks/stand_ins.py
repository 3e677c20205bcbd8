"""Models with random weights that stand in for hub models, in `make gpu-check` and in the tests."""

import json
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
import transformers
from safetensors.torch import load, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from hopscope.core.runtime.files import ASSETS
from hopscope.core.runtime.hub import HubModel, quieten_transformers

EVERYDAY = (ASSETS / "sample/corpus/everyday.txt").read_text(encoding="utf-8").lower()
WORDS = sorted({word for word in EVERYDAY.split() if word.isalpha() and len(word) > 1})
CHARACTERS = string.ascii_letters + string.digits + string.punctuation


def _byte_tokenizer(texts: Iterable[str], size: int, specials: Sequence[str]) -> Tokenizer:
    """GPT-2's and RoBERTa's kind, with at most `size` tokens."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor, tokenizer.decoder = processors.ByteLevel(), decoders.ByteLevel()
    options = {"initial_alphabet": pre_tokenizers.ByteLevel.alphabet(), "show_progress": False}
    trainer = trainers.BpeTrainer(vocab_size=size, special_tokens=list(specials), **options)
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def _save(kind: Any, folder: Path, **config: Any) -> Path:
    """The same weights each time, and the caller's random numbers go on as they would have."""
    quieten_transformers()
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        kind(kind.config_class(**config)).save_pretrained(folder)
    return folder


def _encoder_shape(width: int, layers: int) -> dict[str, int]:
    sizes = {"hidden_size": width, "intermediate_size": 4 * width}
    return sizes | {"num_hidden_layers": layers, "num_attention_heads": 2}


def write_bert(
    folder: Path,
    width: int = 32,
    layers: int = 1,
    words: Sequence[str] = WORDS,
    head: str = "Model",
    **config: Any,
) -> Path:
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = dict.fromkeys([*specials, *words, *CHARACTERS, *(f"##{letter}" for letter in CHARACTERS)])
    transformers.BertTokenizer({token: place for place, token in enumerate(tokens)}).save_pretrained(folder)
    kind = getattr(transformers, f"Bert{head}")
    return _save(kind, folder, vocab_size=len(tokens), **_encoder_shape(width, layers), **config)


def write_roberta(
    folder: Path,
    width: int = 32,
    layers: int = 1,
    text: str = EVERYDAY,
    head: str = "Model",
    longest: int = 512,
) -> Path:
    tokenizer = _byte_tokenizer([text], 900, ["<s>", "<pad>", "</s>"])
    specials = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>"}
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_max_length=longest, **specials
    ).save_pretrained(folder)
    sizes = {"vocab_size": tokenizer.get_vocab_size(), "max_position_embeddings": longest + 2}
    return _save(getattr(transformers, f"Roberta{head}"), folder, **sizes, **_encoder_shape(width, layers))


def write_gpt2(
    folder: Path, width: int = 32, layers: int = 2, text: str = EVERYDAY, size: int = 330, **config: Any
) -> Path:
    """Tokens that no text holds fill the vocabulary up to `size`."""
    spec = json.loads(_byte_tokenizer([text], size, ["<|endoftext|>"]).to_str())
    spec["model"]["vocab"] |= {f"x{place}": place for place in range(len(spec["model"]["vocab"]), size)}
    shape = {"n_embd": width, "n_layer": layers, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
    _save(transformers.GPT2Model, folder, vocab_size=size, **shape, **config)
    (folder / "tokenizer.json").write_text(json.dumps(spec), encoding="utf-8")
    return folder


def write_t5(folder: Path, width: int = 64, layers: int = 1, heads: int = 1) -> Path:
    starts = [f"▁{piece}" for piece in ("", *CHARACTERS, *WORDS)]
    pieces = [(piece, -1.0) for piece in ("<pad>", "</s>", "<unk>", *CHARACTERS, *starts)]
    transformers.T5Tokenizer(vocab=pieces, extra_ids=0).save_pretrained(folder)
    shape = {"d_model": width, "d_ff": 2 * width, "num_layers": layers, "num_heads": heads}
    flan = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False, "decoder_start_token_id": 0}
    _save(transformers.T5ForConditionalGeneration, folder, vocab_size=len(pieces), **shape, **flan)
    # Flan-T5's file has a head of its own, which a new T5 shares with its token vectors.
    weights = load((folder / "model.safetensors").read_bytes())
    head = {"lm_head.weight": weights["shared.weight"].roll(1, 1) / width**0.5}
    save_file(weights | head, folder / "model.safetensors", {"format": "pt"})
    return folder


SMALL: dict[str, Callable[..., Path]] = {
    # The graph models read vectors of this width, and the role tagger adapts six layers.
    "all-MiniLM-L6-v2": partial(write_bert, width=384, layers=6),
    "ms-marco-MiniLM-L6-v2": partial(write_bert, head="ForSequenceClassification", num_labels=1),
    "tinyroberta-squad2": partial(write_roberta, head="ForQuestionAnswering"),
    "roberta-base": write_roberta,
    "roberta-large": write_roberta,
    "gpt2": write_gpt2,
    "flan-t5-small": write_t5,
    "flan-t5-base": write_t5,
    "flan-t5-large": write_t5,
}
FITTED = {
    "tinyroberta-squad2": {"width": 768, "layers": 6},
    "roberta-base": {"width": 768, "layers": 12},
    "roberta-large": {"width": 1024, "layers": 24},
    # COMET's head has a row for each of 33,394 tokens, and none for the 26 capital letters.
    "gpt2": {"width": 768, "layers": 12, "size": 33_394 + 26},
    "flan-t5-small": {"width": 512, "layers": 8, "heads": 6},
}
"""The shapes that the shipped weights need."""


@contextmanager
def standing_in(stand_in: Callable[[str], Path], always: bool = False) -> Iterator[None]:
    """`stand_in` is given a key of SMALL for each hub model that is absent, or `always`."""
    cached = HubModel.local_folder

    def local_folder(model: HubModel) -> Path:
        return (not always and cached(model)) or stand_in(model.name.rpartition("/")[2])

    with patch.object(HubModel, "local_folder", local_folder):
        yield
