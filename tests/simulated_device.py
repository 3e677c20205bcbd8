"""A stand-in for Apple's GPU. It computes on the CPU, but refuses what that device would.

A tensor is on the device if its storage is marked, so views and parameters follow their data.
"""

from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

DEVICE = torch.device("mps", 0)
# These take tensors from anywhere, and the result, if any, stays with the first.
_ACROSS_DEVICES = {"copy_", "__set__", "_has_compatible_shallow_copy_type", "view_as", "expand_as"}
_CPU_ONLY = {"numpy", "__array__", "_linear_pointwise"}


def _tensors(value):
    if isinstance(value, Tensor):
        return [value]
    return [found for item in value for found in _tensors(item)] if isinstance(value, list | tuple) else []


def _is_there(tensor):
    return hasattr(tensor.untyped_storage(), "is_on_device")


def _placed(result):
    for tensor in _tensors(result):
        if tensor.dtype == torch.float64:
            raise TypeError("the device has no float64")
        tensor.untyped_storage().is_on_device = True
    return result


def _moved(tensor, device, dtype=None):
    wanted = _is_there(tensor) if device is None else device.type == DEVICE.type
    if device is not None and device.type == "meta":
        return tensor.to(device, dtype)
    result = tensor.to(dtype or tensor.dtype, copy=wanted != _is_there(tensor))
    return _placed(result) if wanted else result


class _Simulation(TorchFunctionMode):
    def __torch_function__(self, function, types, arguments=(), options=None):
        name, options = getattr(function, "__name__", ""), dict(options or {})
        if name == "__get__":
            is_asked = function.__self__ is Tensor.device and _is_there(arguments[0])
            return DEVICE if is_asked else function(*arguments)
        if name == "_parse_to":
            return function(*arguments, **options)
        if name == "cpu":
            return _moved(arguments[0], torch.device("cpu"))
        if name in ("to", "type_as"):
            is_copy = options.pop("copy", False)
            device, dtype, *_ = torch._C._nn._parse_to(*arguments[1:], **options)
            if any(map(_is_there, _tensors(arguments[1:]))):
                device = DEVICE
            return _moved(arguments[0].clone() if is_copy else arguments[0], device, dtype)
        if options.get("device") is not None:
            if torch.device(options["device"]).type != DEVICE.type:
                return function(*arguments, **options)
            result = function(*arguments, **options | {"device": "cpu"})
            return _placed(result.clone() if name == "as_tensor" else result)

        inputs = _tensors([*arguments, *options.values()])
        elsewhere = [tensor for tensor in inputs if not _is_there(tensor)]
        if len(elsewhere) == len(inputs) or name in _ACROSS_DEVICES:
            return function(*arguments, **options)
        if name in _CPU_ONLY:
            raise TypeError(f"{name} needs a tensor on the CPU")
        if name in ("__getitem__", "__setitem__"):
            # Indices may be on the CPU, but what is indexed may not.
            elsewhere = [
                tensor for tensor in _tensors([arguments[0], *arguments[2:]]) if not _is_there(tensor)
            ]
        if any(tensor.dim() for tensor in elsewhere):
            raise RuntimeError(f"{name} got tensors on the device and on the CPU")
        return _placed(function(*arguments, **options))


@contextmanager
def simulated_device():
    """Inside, the machine seems to have an MPS device."""
    with patch.object(torch.backends.mps, "is_available", lambda: True), _Simulation():
        yield torch.device(DEVICE.type)
