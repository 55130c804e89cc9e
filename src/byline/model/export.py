"""Programs to ONNX graphs."""

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx.parser
import onnx_ir as ir
import torch
from xxhash import xxh3_128_hexdigest

from byline.errors import BylineError
from byline.model.int8 import FUNCTIONS, OPSET, in_8_bits
from byline.model.onnx_runtime import NARROW, PROBE, overflows
from byline.model.programs import Program
from byline.model.tensors import LARGEST_INT8

_WEIGHTS = "weights.bin"
_LEAST_STORED_APART = 1024
_ALIGNMENT = 64
# Two products of this and 255 fit in 16 bits.
_LARGEST_NARROW_WEIGHT = 64
# Every product is 255 times 127, the largest there is. Where the CPU adds two of them in 16 bits, the sum is too low.
_PROBE = f"""
<ir_version: 10, opset_import: ["" : {OPSET}]>
probe () => (int32[1, 1] total) {{
    row = Constant <value = uint8[1, 2] {{255, 255}}> ()
    column = Constant <value = int8[2, 1] {{127, 127}}> ()
    total = MatMulInteger (row, column)
}}"""


def export(programs: Mapping[str, Program], folder: Path) -> None:
    """Write NAME.onnx for each program. Their weights share one file, which holds equal tensors once."""
    (folder / PROBE).write_bytes(onnx.parser.parse_model(_PROBE).SerializeToString())
    if is_narrow := overflows(folder):
        (folder / NARROW).touch()
    largest_weight = _LARGEST_NARROW_WEIGHT if is_narrow else LARGEST_INT8
    offsets: dict[str, int] = {}
    with (folder / _WEIGHTS).open("wb") as weights:
        for name, program in programs.items():
            graph = _traced(in_8_bits(program, largest_weight) if program.int8 else program)
            for value in graph.graph.initializers.values():
                tensor: Any = value.const_value
                if tensor.nbytes < _LEAST_STORED_APART:
                    continue
                content = memoryview(tensor.numpy().reshape(-1)).cast("B")
                digest = xxh3_128_hexdigest(content)
                if digest not in offsets:
                    weights.write(bytes(-weights.tell() % _ALIGNMENT))
                    offsets[digest] = weights.tell()
                    weights.write(content)
                value.const_value = ir.ExternalTensor(
                    _WEIGHTS, offsets[digest], tensor.nbytes, tensor.dtype, shape=tensor.shape, name=tensor.name
                )
            (folder / f"{name}.onnx").write_bytes(ir.to_proto(graph).SerializeToString())


def _traced(program: Program) -> ir.Model:
    shapes: Any = torch.export.ShapesCollection()
    for tensor in program.example:
        shapes[tensor] = {axis: torch.export.Dim.AUTO for axis, size in enumerate(tensor.shape) if size > 1}
    try:
        with torch.no_grad(), _quietly():
            traced = torch.export.export(program.module.eval(), program.example, dynamic_shapes=shapes)
            exported = torch.onnx.export(traced, opset_version=OPSET, verbose=False)
    # A sentence encoder may be of any architecture, and not all can be traced.
    except RuntimeError as error:
        raise BylineError(
            f"This model cannot be exported to ONNX ({type(error).__name__}). Run it with --precision float32."
        ) from error
    assert exported is not None
    # Stack traces would make up most of the file.
    for node in exported.model.graph:
        node.metadata_props.clear()
    for function in map(ir.serde.deserialize_function, map(onnx.parser.parse_function, FUNCTIONS)):
        exported.model.functions[function.identifier()] = function
    exported.model.opset_imports["com.microsoft"] = 1
    return exported.model


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter warns of its own internals, such as that torchvision is not installed."""
    log = logging.getLogger("torch.onnx")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        log.setLevel(level)
