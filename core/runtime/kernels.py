"""The fastest matrix products that a device offers."""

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
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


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
