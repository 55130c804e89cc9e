"""A program's 8-bit form. It exists only to be exported: ONNX Runtime does its products."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from torch.onnx.ops import symbolic

from byline.model.programs import Encode, Program, Step, with_linears
from byline.model.tensors import LARGEST_INT8, rounded_rows

OPSET = 21
_MIDDLE = 128
_LEAST_SCALE = 1e-12
# A feature that is this many times the usual size is an outlier.
_OUTLIER = 15
_EXACT_FEATURES = 8
_WIDEST = 4


def _product_function(name: str, levels: int, zero_point: int, matrix_zero_point: str) -> str:
    """Each row of the input has a scale of its own, so that no item of a batch changes another's result.

    A row of zeros is rounded to arbitrary integers, and its range of zero then cancels them.
    """
    return f"""
    <domain: "byline", opset_import: ["" : {OPSET}, "com.microsoft" : 1]>
    {name} (inputs, matrix, scales) => (outputs) {{
        last = Constant <value_ints = [-1]> ()
        step = Constant <value_float = {1 / levels}> ()
        zero = Constant <value = uint8 {{{zero_point}}}> ()
        matrix_zero = Constant <value = {matrix_zero_point}> ()
        sizes = {"Abs" if zero_point else "Identity"} (inputs)
        ranges = ReduceMax (sizes, last)
        scaled = Div (inputs, ranges)
        rounded = QuantizeLinear (scaled, step, zero)
        product = com.microsoft.MatMulIntegerToFloat (rounded, matrix, step, scales, zero, matrix_zero)
        outputs = Mul (product, ranges)
    }}"""


# Keys and values are unsigned, since only constant signed matrices can be made safe on a CPU without VNNI.
FUNCTIONS = (
    _product_function("TimesWeights", LARGEST_INT8, _MIDDLE, "int8 {0}"),
    _product_function("TimesKeys", LARGEST_INT8, _MIDDLE, f"uint8 {{{_MIDDLE}}}"),
    _product_function("TimesValues", 255, 0, f"uint8 {{{_MIDDLE}}}"),
)


@torch.no_grad()
def in_8_bits(program: Program, largest_weight: int) -> Program:
    module, example = with_linears(program.module, partial(Int8Linear, largest_weight)), program.example
    module(*example)
    if isinstance(module, Encode):
        return Program(_Storing(module), example)
    if isinstance(module, Step):
        count = 2 * len(module.decoder.layers)
        return Program(_Recalling(module, count), (*example[:-count], *_stored(example[-count:])))
    return Program(module, example)


class Int8Linear(nn.Module):
    """It learns from its first input which features are outliers, and then rounds its weights.

    A few features of BART's states are tens of times the rest, and would leave them few of the 255 levels. The largest
    stay in 32 bits (Dettmers et al., 2022). The next are damped, and their weights grow to match (Xiao et al., 2023).
    """

    def __init__(self, largest_weight: int, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._largest_weight = largest_weight
        self.weight: Tensor = nn.Buffer(weight.detach())
        self.bias = nn.Buffer(bias.detach()) if bias is not None and bias.any() else None
        self._has_outliers = False

    def forward(self, inputs: Tensor) -> Tensor:
        if self.weight.dtype != torch.int8:
            outputs = linear(inputs, self.weight, self.bias)
            self._round(self._without_outliers(inputs.flatten(0, -2)))
            return outputs
        if self._has_outliers:
            outputs = _product("TimesWeights", inputs * self.damping, self.weight, self.scales)
            outputs = outputs + inputs.index_select(-1, self.outliers) @ self.outlier_weight
        else:
            outputs = _product("TimesWeights", inputs, self.weight, self.scales)
        return outputs if self.bias is None else outputs + self.bias

    def _without_outliers(self, rows: Tensor) -> Tensor:
        """The weight for what is left of the input."""
        outputs, inputs = self.weight.shape
        sizes = rows.square().mean(0).sqrt().clamp_min(_LEAST_SCALE)
        # For the output layer, another pass over all its outputs would cost more than it mends.
        self._has_outliers = bool(sizes.max() > _OUTLIER * sizes.median()) and outputs <= _WIDEST * inputs
        if not self._has_outliers:
            return self.weight
        self.outliers = nn.Buffer(rows.abs().amax(0).topk(min(_EXACT_FEATURES, inputs)).indices)
        self.outlier_weight = nn.Buffer(self.weight[:, self.outliers].T.contiguous())
        # Inside a feed-forward block, the lesser outliers change with the text, and one example would mislead.
        damping = (sizes.median() / sizes).clamp_max(1).sqrt() if inputs <= outputs else torch.ones(inputs)
        self.damping = nn.Buffer(damping.index_fill(0, self.outliers, 0))
        return (self.weight / damping).index_fill_(1, self.outliers, 0)

    def _round(self, weight: Tensor) -> None:
        integers, scales = rounded_rows(weight, self._largest_weight)
        self.weight, self.scales = integers.T.contiguous(), nn.Buffer(scales.flatten())


class _Storing(nn.Module):
    """Keeps the decoder's memory in 8 bits. Reading it in 32 would be a third of a batch's decoding."""

    def __init__(self, encode: Encode) -> None:
        super().__init__()
        self.encode = encode

    def forward(self, *inputs: Tensor) -> list[Tensor]:
        states, *memory = self.encode(*inputs)
        return [states, *_stored(memory)]


class _Recalling(nn.Module):
    def __init__(self, step: Step, count: int) -> None:
        super().__init__()
        self.step, self._count = step, count

    def forward(self, *inputs: Tensor) -> Any:
        *memory, peaks = inputs[-self._count - 1 :]
        functions = ["TimesKeys", "TimesValues"] * (self._count // 2)
        return self.step(
            *inputs[: -self._count - 1], *map(_Stored, functions, memory, peaks.split(1, -1), strict=False)
        )


class _Stored(NamedTuple):
    function: str
    matrix: Tensor
    peaks: Tensor

    def __rmatmul__(self, inputs: Tensor) -> Tensor:
        return _product(self.function, inputs, self.matrix, torch.tensor(1 / LARGEST_INT8)) * self.peaks


def _stored(memory: Sequence[Tensor]) -> list[Tensor]:
    """The matrices in 8 bits, and then the size that 127 stands for in each head, [items, heads, 1, matrices]."""
    peaks = [part.abs().amax((2, 3), keepdim=True).clamp_min(_LEAST_SCALE) for part in memory]
    step, zero = torch.tensor(1 / LARGEST_INT8), torch.tensor(_MIDDLE, dtype=torch.uint8)
    rounded = [
        symbolic("QuantizeLinear", (part / peak, step, zero), dtype=torch.uint8, shape=part.shape, version=OPSET)
        for part, peak in zip(memory, peaks, strict=True)
    ]
    return [*rounded, torch.cat(peaks, -1)]


def _product(function: str, inputs: Tensor, matrix: Tensor, scales: Tensor) -> Tensor:
    shape = (*inputs.shape[:-1], matrix.shape[-1])
    return symbolic(f"byline::{function}", (inputs, matrix, scales), dtype=inputs.dtype, shape=shape, version=1)
