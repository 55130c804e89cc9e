"""Products with frozen weights, most of training's work, in the narrowest type that the hardware is fast in."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn.functional import linear
from torch.utils.weak import WeakIdKeyDictionary

from byline.model.tensors import rounded_rows

_type: ContextVar[torch.dtype] = ContextVar("type", default=torch.float32)
# Autocast would convert a frozen weight again at every call.
_converted: Any = WeakIdKeyDictionary()


def fastest_type(device: torch.device) -> torch.dtype:
    """Only a type that is native. Emulated, it is slower than 32 bits."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    has = torch.cpu.get_capabilities()
    return torch.bfloat16 if has.get("avx512_bf16") else torch.int8 if has.get("avx512_vnni") else torch.float32


@contextmanager
def mixed_precision(device: torch.device) -> Iterator[None]:
    fastest = fastest_type(device)
    token = _type.set(fastest)
    try:
        with torch.autocast(device.type, dtype=torch.bfloat16, enabled=fastest == torch.bfloat16):
            yield
    finally:
        _type.reset(token)


class Frozen(Protocol):
    dtype: torch.dtype  # Of the rows that it takes and gives.

    def forward(self, rows: Tensor, bias: Tensor) -> Tensor: ...

    def backward(self, rows: Tensor) -> Tensor: ...


def frozen(weight: Tensor) -> Frozen:
    """`weight` in the type of the `mixed_precision` that is in force."""
    dtype = _type.get()
    if dtype == torch.float32:
        return _Floating(weight)
    kept = _converted.setdefault(weight, {})
    if dtype not in kept:
        kept[dtype] = _Integer(weight) if dtype == torch.int8 else _Floating(weight.to(dtype))
    found: Frozen = kept[dtype]
    return found


def frozen_linear(rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """For the output layer. Its gradients are mostly tiny, and 8 bits would round them to nothing."""
    narrowed = frozen(weight) if _type.get().is_floating_point else _Floating(weight)
    return narrowed.forward(rows, bias)


class _Floating:
    def __init__(self, weight: Tensor) -> None:
        self._weight, self.dtype = weight, weight.dtype

    def forward(self, rows: Tensor, bias: Tensor) -> Tensor:
        return linear(rows, self._weight, bias)

    def backward(self, rows: Tensor) -> Tensor:
        return rows @ self._weight


class _Integer:
    def __init__(self, weight: Tensor) -> None:
        self.dtype = weight.dtype
        self._forward, self._backward = rounded_rows(weight), rounded_rows(weight.T.contiguous())

    def forward(self, rows: Tensor, bias: Tensor) -> Tensor:
        return _integer_product(rows, *self._forward).add_(bias)

    def backward(self, rows: Tensor) -> Tensor:
        return _integer_product(rows, *self._backward)


def _integer_product(rows: Tensor, weight: Tensor, weight_scales: Tensor) -> Tensor:
    integers, scales = rounded_rows(rows)
    return torch._int_mm(integers, weight.T).float().mul_(scales).mul_(weight_scales.T)
