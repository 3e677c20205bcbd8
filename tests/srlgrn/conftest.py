import pytest
from stand_ins import write_roberta
from tokenizers import Tokenizer
from transformers import RobertaConfig, RobertaForQuestionAnswering

from hopscope.core.systems.srlgrn.data import SAMPLE_FILE
from hopscope.core.systems.srlgrn.network import ReaderNetwork
from hopscope.core.systems.srlgrn.problems import read_problems


@pytest.fixture(scope="session")
def problems():
    return read_problems(SAMPLE_FILE)


@pytest.fixture(scope="session")
def tiny_reader(tmp_path_factory):
    """Builds the real network on a random RoBERTa of a few thousand weights."""
    folder = write_roberta(tmp_path_factory.mktemp("reader"), text=SAMPLE_FILE.read_text(encoding="utf-8"))
    config, tokenizer = (
        RobertaConfig.from_pretrained(folder),
        Tokenizer.from_file(str(folder / "tokenizer.json")),
    )
    return lambda settings, *_: ReaderNetwork(settings, RobertaForQuestionAnswering(config), tokenizer)
