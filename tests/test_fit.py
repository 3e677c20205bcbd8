import subprocess
import sys

import pytest
import torch
from accelerate import PartialState

from hopscope.core import InputError
from hopscope.core.runtime import fit as fitting

BATCHES = [[1.0 + step, 2.0, -step, 0.5, 3.0] for step in range(9)] + [[4.0]]


def fitted(state_file, dropout=0.0, interfere=lambda numbers: None, **options):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(1, 4), torch.nn.Dropout(dropout), torch.nn.Linear(4, 1))

    def loss_of(numbers):
        interfere(numbers)
        return (model(torch.tensor(numbers)[:, None]).float() - 1).square().mean()

    fitting.fit(
        model, torch.optim.AdamW(model.parameters(), 0.1), BATCHES, loss_of, state_file, "", **options
    )
    return model.state_dict()


def stop_at(step):
    def interfere(numbers):
        if numbers == BATCHES[step]:
            raise KeyboardInterrupt

    return interfere


def memory_for(count):
    def interfere(numbers):
        if len(numbers) > count:
            raise torch.OutOfMemoryError("CUDA out of memory.")

    return interfere


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "SAVE_EVERY_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "killed.pt", 0.5, stop_at(6))
    (tmp_path / "damaged.pt").write_bytes((tmp_path / "killed.pt").read_bytes()[:99])
    resumed = fitted(tmp_path / "killed.pt", 0.5, stop_at(2))
    torch.testing.assert_close(resumed, fitted(tmp_path / "damaged.pt", 0.5))


def test_out_of_memory_splits_the_batch_and_learns_the_same(tmp_path):
    torch.testing.assert_close(fitted(tmp_path / "a.pt", interfere=memory_for(2)), fitted(tmp_path / "b.pt"))
    with pytest.raises(InputError, match="one example does not fit"):
        fitted(tmp_path / "c.pt", interfere=memory_for(0))


def test_mixed_precision_computes_in_bfloat16_and_keeps_float32_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "has_bfloat16", lambda device: True)
    seen = set()
    weights = fitted(
        tmp_path / "state.pt",
        interfere=lambda numbers: seen.add((torch.ones(1, 1) @ torch.ones(1, 1)).dtype),
        mixed_precision=True,
    )
    assert seen == {torch.bfloat16} and weights["0.weight"].dtype == torch.float32


def test_the_cpu_can_train_after_a_gpu_has(tmp_path, monkeypatch):
    before = fitted(tmp_path / "before.pt")
    monkeypatch.setattr(PartialState(), "device", torch.device("cuda"))
    torch.testing.assert_close(fitted(tmp_path / "after.pt"), before)


def test_two_processes_share_each_batch_and_reach_the_weights_of_one(tmp_path):
    launch = "accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port 0 --quiet"
    subprocess.run([sys.executable, "-m", *launch.split(), __file__, tmp_path], check=True, timeout=300)
    alone = fitted(tmp_path / "alone.pt")
    for process, largest_share in enumerate((3, 2)):
        weights, shares = torch.load(tmp_path / f"{process}.pt")
        torch.testing.assert_close(weights, alone)
        assert max(shares) == largest_share


if __name__ == "__main__":
    from pathlib import Path

    folder, sizes = Path(sys.argv[1]), []
    result = fitted(folder / "state.pt", interfere=lambda numbers: sizes.append(len(numbers)))
    torch.save((result, sizes), folder / f"{torch.distributed.get_rank()}.pt")
