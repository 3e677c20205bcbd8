import pytest
import torch

from hopscope.core import HopscopeError
from hopscope.core.runtime import cached_model
from hopscope.core.runtime.cache import Shelf


class Counted(cached_model.CachedModel):
    def __init__(self, gigabytes):
        super().__init__(Shelf("counted", ""), torch.device("cpu"), [], int(gigabytes * 1e9))
        self.loads = 0

    def load(self):
        self.loads += 1
        return object()

    def use(self):
        with self.loaded():
            return self.loads


@pytest.fixture(autouse=True)
def no_other_models(monkeypatch):
    monkeypatch.setattr(cached_model, "_loaded", type(cached_model._loaded)())


def test_the_model_used_least_lately_makes_room():
    small, first, second = Counted(0.1), Counted(3), Counted(3)
    assert [model.use() for model in (small, first, small, second, small, second)] == [1] * 6
    assert (first.use(), small.use(), second.use()) == (2, 1, 2)


def test_the_bound_can_be_raised(monkeypatch):
    monkeypatch.setenv("HOPSCOPE_MODEL_GB", "6")
    first, second = Counted(3), Counted(3)
    assert [model.use() for model in (first, second, first, second)] == [1] * 4


def test_an_idle_model_goes_and_a_busy_one_stays(monkeypatch):
    idle, busy = Counted(1), Counted(1)
    idle.use()
    with busy.loaded(), monkeypatch.context() as patch:
        patch.setattr(cached_model, "IDLE_SECONDS", 1e-9)
        cached_model._unload_idle()
    assert (idle.use(), busy.use()) == (2, 1)


def test_a_lack_of_memory_is_one_clear_error():
    with pytest.raises(HopscopeError, match="ran out of memory"), Counted(1).loaded():
        raise torch.OutOfMemoryError("CUDA out of memory.")
