"""What runs a trained model. Code that writes suggestions sees only this, and so needs no torch."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from byline.model.settings import Precision
from byline.model.tokens import Tokens

if TYPE_CHECKING:
    from byline.model.programs import Network

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]
_BATCH_SIZE = 16


class Runtime(Protocol):
    """Its arrays are of its own kind, and stay on its device until `numpy` is called on them."""

    tokens: Tokens

    def run(self, program: str, *inputs: Any) -> Sequence[Any]: ...

    def in_batches[Item, Result](
        self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
    ) -> list[Result]:
        """The results of `work` on batches of `items`, in order. Several batches may run at once."""

    def zeros(self, shape: Sequence[int], dtype: Any = None) -> Any: ...

    def numpy(self, array: Any) -> Floats: ...


def even_batches[Item](items: Sequence[Item], workers: int = 1) -> list[Sequence[Item]]:
    """As few batches as give every worker an equal share."""
    count = min(len(items), workers * -(-len(items) // (workers * _BATCH_SIZE)))
    return [items[part * len(items) // count : (part + 1) * len(items) // count] for part in range(count)]


def open_runtime(identity: str, load: Callable[[], Network], precision: Precision) -> Runtime:
    """`identity` tells this network from all others. In 8 bits, `load` is called only the first time that it is met."""
    if precision == "float32":
        from byline.model.torch_runtime import TorchRuntime

        return TorchRuntime(load().to_best_device())
    from byline.model.onnx_runtime import OnnxRuntime
    from byline.model.prepared import prepared_folder

    return OnnxRuntime(partial(prepared_folder, identity, load))
