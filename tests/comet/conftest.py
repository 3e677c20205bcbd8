import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GPT2Config, GPT2Model

from hopscope.core.runtime.hub import HubModel
from hopscope.core.systems.comet.network import END_MARK
from hopscope.core.systems.comet.settings import GPT2

TEXT = "Otters swim in the river. an otter is a mammal, and a cat can purr. bread needs flour in the kitchen"


@pytest.fixture(scope="session")
def tiny_gpt2(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpt2")
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    options = {"special_tokens": [END_MARK], "initial_alphabet": alphabet, "show_progress": False}
    tokenizer.train_from_iterator([TEXT], trainers.BpeTrainer(vocab_size=330, **options))
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {"n_embd": 32, "n_layer": 2, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
    GPT2Model(GPT2Config(vocab_size=330, initializer_range=0.3, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture
def tiny(tiny_gpt2, monkeypatch):
    """Puts a random GPT-2 of a few thousand weights in the place of the real one."""
    real = HubModel.local_folder
    monkeypatch.setattr(HubModel, "local_folder", lambda model: tiny_gpt2 if model == GPT2 else real(model))


@pytest.fixture
def no_hub(monkeypatch):
    monkeypatch.setattr(HubModel, "folder", lambda model: pytest.fail(f"asked for {model.name}"))
