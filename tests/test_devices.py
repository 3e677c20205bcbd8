"""What can be known of GPUs without one. `make gpu-check` does the rest."""

import weakref
from functools import partial

import gpu_check
import gpu_tasks
import pytest
import torch
from simulated_device import simulated_device

from hopscope.core import HopscopeError
from hopscope.core.amr.parser import Parser
from hopscope.core.runtime.devices import enough_memory
from hopscope.core.runtime.files import CHECKPOINTS
from hopscope.core.runtime.kernels import has_bfloat16, sum_by

CPU = torch.device("cpu")
TRAININGS = {task.name: task for task in gpu_tasks.trainings()}
SHIPPED = {task.name: task for task in gpu_tasks.shipped()}
# The others' weights need a large model. Their code runs here on what the trainings make.
SMALL = ("repeated sums", "acp", "mhgrn", "evidence", "relation-count", "prover", "roles", "flan-t5-large")


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return gpu_check.Bench(tmp_path_factory.mktemp("bench"), is_small=True)


@pytest.fixture
def device():
    with simulated_device() as simulated:
        yield simulated


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda there: there.double(), "float64"),
        (lambda there: torch.zeros(2, dtype=torch.float64).to(there.device), "float64"),
        (lambda there: there[1:].numpy(), "needs a tensor on the CPU"),
        (lambda there: there * torch.ones(2), "on the device and on the CPU"),
        (lambda there: torch.nn.Linear(2, 1)(there), "on the device and on the CPU"),
        (lambda there: torch.ones(2)[there.long()], "on the device and on the CPU"),
    ],
)
def test_the_simulated_device_refuses_what_a_real_one_would(device, mistake, cause):
    with pytest.raises((TypeError, RuntimeError), match=cause):
        mistake(torch.ones(2, device=device))


@pytest.mark.parametrize("name", [*SMALL, *TRAININGS])
def test_it_runs_on_the_device_and_agrees_with_the_cpu(bench, device, name):
    assert bench.compare((SHIPPED | TRAININGS)[name], device)


def test_the_shipped_parser_runs_on_the_device(device, hub_models, empty_home):
    (graph,) = Parser(CHECKPOINTS / "amr-parser.safetensors", device).parse([gpu_tasks.SENTENCE])
    assert "catch-01" in graph and "trout" in graph


@pytest.mark.parametrize("is_native", [True, False])
def test_the_parser_trains_with_and_without_bfloat16(bench, monkeypatch, is_native):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": is_native})
    types = set()

    def note(module, inputs, output):
        if isinstance(module, torch.nn.Linear):
            types.add(output.dtype)

    def open_parser(checkpoint, place):
        assert types == {torch.bfloat16 if is_native else torch.float32}
        assert gpu_tasks.parse(checkpoint, place)

    task = gpu_tasks.Task("", partial(gpu_tasks.train, "parser", "steps=6", open_parser, True))
    with torch.nn.modules.module.register_module_forward_hook(note):
        numbers = bench.run(task, CPU).numbers
    assert numbers[5] < numbers[0], "the loss falls"


def test_the_check_fails_on_a_difference_an_error_or_a_network_left_on_the_cpu(device, capsys):
    def run(on_device, place, where=None):
        torch.nn.Identity()(torch.ones(1, device=where or place.device))
        return [1.0] if place.device == "cpu" else [on_device()]

    cases = {
        "ok": partial(run, lambda: 1.001),
        "DIFFERS": partial(run, lambda: 1.01),
        "FAILED": partial(run, lambda: 1 / 0),
        "NOT RUN": partial(run, lambda: 1.0, where="cpu"),
    }
    for verdict, work in (*cases.items(), ("DIFFERS", partial(run, lambda: torch.nan))):
        assert gpu_check.check([gpu_tasks.Task("mine", work)], device) == (verdict != "ok")
        (row,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("mine"))
        assert row.endswith(verdict)


def test_with_no_gpu_the_check_says_so_and_can_compare_the_cpu_with_itself(monkeypatch, capsys):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    with pytest.raises(SystemExit, match="2"):
        gpu_check.main([])
    assert "finds no GPU" in capsys.readouterr().err
    assert gpu_check.main(["--device", "cpu", "--only", "flan-t5-base"]) == 0


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB"),
        RuntimeError("MPS backend out of memory (MPS allocated: 9.02 GB)"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
)
def test_a_lack_of_memory_is_one_line_and_frees_the_tensors(error):
    held = []

    def work():
        large = torch.ones(1)
        held.append(weakref.ref(large))
        raise error

    with (
        pytest.raises(HopscopeError, match="cuda:1 ran out of memory"),
        enough_memory(torch.device("cuda:1")),
    ):
        work()
    assert held[0]() is None


def test_the_cpus_own_refusal_is_a_lack_of_memory_and_other_errors_are_not():
    with pytest.raises(HopscopeError, match="ran out of memory"), enough_memory(CPU):
        torch.empty(2**60, dtype=torch.uint8)
    with pytest.raises(RuntimeError, match="must match"), enough_memory(CPU):
        torch.ones(2) + torch.ones(3)


def test_bfloat16_is_asked_of_the_card_in_use(monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda card: [(7, 5), (8, 6)][card.index])
    assert [has_bfloat16(torch.device(name)) for name in ("cuda:0", "cuda:1", "mps")] == [False, True, False]


def test_sums_on_cuda_use_the_ordered_kernel_and_equal_the_cpus(monkeypatch):
    values, groups = torch.arange(12.0).view(4, 3), torch.tensor([2, 0, 2, 2])
    expected = sum_by(values, groups, 4)
    monkeypatch.setattr(torch.Tensor, "device", torch.device("cuda"))
    monkeypatch.setattr(torch.Tensor, "index_add", None)
    assert sum_by(values, groups, 4).tolist() == expected.tolist()


def test_rule_learning_refuses_a_missing_device(hopscope, tmp_path):
    (tmp_path / "own.csv").write_text("a,knows,b\nb,knows,c\n")
    asked = "rules", "a", "knows", "--graph", tmp_path / "own.csv"
    assert "not available" in hopscope(*asked, "--device", "cuda:99", fails=True)
