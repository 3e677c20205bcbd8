"""Arithmetic that is fast and repeatable on each kind of device."""

import os
from typing import TypeVar

import torch
from torch import Tensor, nn

Model = TypeVar("Model", bound=nn.Module)

# oneDNN keeps a kernel for each shape. At its default of 1,024, texts of many lengths cost gigabytes.
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in it. Where it is emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def sum_by(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """The sum of each group's rows, added in a fixed order, so that equal choices tie exactly.

    >>> sum_by(torch.tensor([1.0, 2, 4]), torch.tensor([2, 0, 2]), 3).tolist()
    [2.0, 0.0, 5.0]
    """
    shape = (count, *values.shape[1:])
    # On a GPU, threads race in `index_add`. CUDA's `index_put` sorts first; MPS has no ordered kernel.
    if values.device.type == "cuda":
        return values.new_zeros(shape).index_put((groups,), values, accumulate=True)
    on_cpu = values.cpu()
    return on_cpu.new_zeros(shape).index_add(0, groups.cpu(), on_cpu).to(values.device)


class _OneDNNLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")
        return outputs


def for_inference(model: Model, device: torch.device) -> Model:
    """A frozen float32 model on the device.

    On a CPU its linear layers run in oneDNN, which on AMD's cores is three times as fast as the default.
    """
    model.to(device).eval().requires_grad_(False)
    if device.type == "cpu" and torch.backends.mkldnn.is_available():
        for module in model.modules():
            if type(module) is nn.Linear:
                module.__class__ = _OneDNNLinear
    return model
