"""Running a network's programs in PyTorch."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from byline.model.programs import Network, with_linears
from byline.model.runtime import Floats, even_batches


class TorchRuntime:
    """Runs programs in 32 bits, on their own device. Make a new one after training changes the weights."""

    def __init__(self, network: Network) -> None:
        self.tokens = network.tokens
        self.modules: dict[str, Any] = {name: program.module for name, program in network.programs.items()}
        self.device = next(next(iter(self.modules.values())).parameters()).device
        if "step" in self.modules:
            self.modules["step"] = with_linears(self.modules["step"], ThinLinear)

    def run(self, program: str, *inputs: Any) -> Sequence[Tensor]:
        with torch.no_grad(), torch.autocast(self.device.type, enabled=False):
            outputs: list[Tensor] = self.modules[program](*map(self.native, inputs))
        return outputs

    def in_batches[Item, Result](
        self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
    ) -> list[Result]:
        return [result for batch in even_batches(items) for result in work(batch)]

    def native(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def zeros(self, shape: Sequence[int], dtype: Any = None) -> Tensor:
        return torch.zeros(*shape, dtype=dtype, device=self.device)

    def numpy(self, array: Tensor) -> Floats:
        return array.cpu().numpy()


class ThinLinear(nn.Module):
    """A frozen linear layer for a few rows, for which the CPU's library is far faster with the weights on the left."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight = weight.detach()
        self.bias = weight.new_zeros(len(weight)) if bias is None else bias.detach()
        self._transposed: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if not (inputs.requires_grad and torch.is_grad_enabled()):
            return _thin_product(self.weight, inputs) + self.bias
        if self._transposed is None:
            self._transposed = self.weight.T.contiguous()
        product: Tensor = _ThinProduct.apply(inputs, self.weight, self._transposed)
        return product + self.bias


class _ThinProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, transposed: Tensor) -> Tensor:
        context.transposed = transposed
        return _thin_product(weight, inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _thin_product(context.transposed, gradients[0]), None, None


def _thin_product(weight: Tensor, inputs: Tensor) -> Tensor:
    rows = inputs.flatten(0, -2).contiguous()
    return torch.unflatten((weight @ rows.T).T.contiguous(), 0, inputs.shape[:-1])
