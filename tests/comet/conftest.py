import pytest
from stand_ins import write_gpt2

from hopscope.core.runtime.hub import HubModel
from hopscope.core.systems.comet.settings import GPT2

TEXT = "Otters swim in the river. an otter is a mammal, and a cat can purr. bread needs flour in the kitchen"


@pytest.fixture(scope="session")
def tiny_gpt2(tmp_path_factory):
    return write_gpt2(tmp_path_factory.mktemp("gpt2"), text=TEXT, initializer_range=0.3)


@pytest.fixture
def tiny(tiny_gpt2, monkeypatch):
    """Puts a random GPT-2 of a few thousand weights in the place of the real one."""
    real = HubModel.local_folder
    monkeypatch.setattr(HubModel, "local_folder", lambda model: tiny_gpt2 if model == GPT2 else real(model))


@pytest.fixture
def no_hub(monkeypatch):
    monkeypatch.setattr(HubModel, "folder", lambda model: pytest.fail(f"asked for {model.name}"))
