import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import RobertaConfig, RobertaForQuestionAnswering

from hopscope.core.systems.srlgrn.data import SAMPLE_FILE
from hopscope.core.systems.srlgrn.network import ReaderNetwork
from hopscope.core.systems.srlgrn.problems import read_problems


@pytest.fixture(scope="session")
def problems():
    return read_problems(SAMPLE_FILE)


@pytest.fixture(scope="session")
def tiny_reader():
    """Builds the real network on a random RoBERTa of a few thousand weights."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor, tokenizer.decoder = (
        processors.ByteLevel(trim_offsets=True),
        decoders.ByteLevel(),
    )
    trainer = trainers.BpeTrainer(
        vocab_size=900,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train([str(SAMPLE_FILE)], trainer)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=900, max_position_embeddings=514, **sizes)
    return lambda settings, *_: ReaderNetwork(settings, RobertaForQuestionAnswering(config), tokenizer)
