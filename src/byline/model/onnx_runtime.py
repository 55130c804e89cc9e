"""Running exported programs in ONNX Runtime, on the CPU."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from byline.model.runtime import Floats, even_batches
from byline.model.tokens import Tokens

# ONNX Runtime reports its use to its maker unless this is set before it starts.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

PROBE = "probe.bin"
NARROW = "narrow"  # An empty file, where the weights are small enough for any CPU's fastest product.
# A decoding step is too small to gain from more.
_MOST_THREADS = 8
_LEAST_ITEMS_A_THREAD = 2


class OnnxRuntime:
    """A lone item gets all threads for each product. With many, it is faster for each thread to take its own."""

    def __init__(self, prepare: Callable[[], Path]) -> None:
        onnxruntime.disable_telemetry_events()
        folder = prepare()
        self.tokens = Tokens.load(folder)
        self._threads, self._local, self._lock = thread_count(), threading.local(), threading.Lock()
        self._session = cache(partial(_session, folder, prepare))

    def run(self, program: str, *inputs: Any) -> Sequence[Any]:
        with self._lock:
            session, names = self._session(program, getattr(self._local, "threads", self._threads))
        outputs: list[Any] = session.run(None, dict(zip(names, inputs, strict=True)))
        return outputs

    def in_batches[Item, Result](
        self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
    ) -> list[Result]:
        if len(items) < _LEAST_ITEMS_A_THREAD * self._threads:
            return work(items) if items else []
        with ThreadPoolExecutor(self._threads, initializer=setattr, initargs=(self._local, "threads", 1)) as pool:
            return [result for results in pool.map(work, even_batches(items, self._threads)) for result in results]

    def zeros(self, shape: Sequence[int], dtype: Any = None) -> Any:
        return np.zeros(shape, dtype or np.float32)

    def numpy(self, array: Floats) -> Floats:
        return array


def thread_count() -> int:
    """OMP_NUM_THREADS where it is set, as in PyTorch. Else one for each physical core that this process may use."""
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(given):
        return int(given)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else _MOST_THREADS
    return min(allowed, psutil.cpu_count(logical=False) or allowed, _MOST_THREADS)


def overflows(folder: Path) -> bool:
    """Whether this CPU's fastest 8-bit product can overflow, as on x86 without VNNI."""
    (total,) = _open(folder / PROBE, 1, {}).run(None, {})
    return bool(total.item() != 2 * 255 * 127)


def _session(folder: Path, prepare: Callable[[], Path], program: str, threads: int) -> tuple[Any, list[str]]:
    # A program is opened when it is first needed, and the cache may have been cleared since.
    folder = folder if folder.exists() else prepare()
    entries = {
        # Each session has threads of its own, which would otherwise spin while another session works.
        "session.force_spinning_stop": True,
        # For a cache from another kind of CPU. Unsigned weights cannot overflow, and take twice as long.
        "session.x64quantprecision": not (folder / NARROW).exists() and overflows(folder),
    }
    session = _open(folder / f"{program}.onnx", threads, entries)
    return session, [each.name for each in session.get_inputs()]


def _open(path: Path, threads: int, entries: Mapping[str, bool]) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Sizes change at every step, so a remembered layout would never be used again.
    options.enable_mem_pattern = False
    for name, value in entries.items():
        options.add_session_config_entry(name, str(int(value)))
    # The fused residual and normalisation is several times slower than the two apart.
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
