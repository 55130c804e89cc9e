"""LoRA (Hu et al., 2021), with peft's names for the weights and without its extra passes over the activations."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from byline.model.frozen import Frozen, frozen

ADAPTED_LAYERS = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]
_SCALE = 2.0


def adapt(module: nn.Module, rank: int) -> None:
    """Freeze `module`, and give each of its attention and feed-forward projections an adapter."""
    module.requires_grad_(False)
    for parent in list(module.modules()):
        for name in ADAPTED_LAYERS:
            if isinstance(base := getattr(parent, name, None), nn.Linear):
                setattr(parent, name, AdaptedLinear(base, rank))


class AdaptedLinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base_layer = base
        down, up = nn.Linear(base.in_features, rank, bias=False), nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(up.weight)
        self.lora_A: Any = nn.ModuleDict({"default": down})
        self.lora_B: Any = nn.ModuleDict({"default": up})

    def merged_weight(self) -> Tensor:
        return self.base_layer.weight.addmm(self.lora_B.default.weight, self.lora_A.default.weight, alpha=_SCALE)

    def forward(self, inputs: Tensor) -> Tensor:
        weight = frozen(self.base_layer.weight)
        parts = (inputs.flatten(0, -2), self.base_layer.bias, self.lora_A.default.weight, self.lora_B.default.weight)
        outputs = _Adapted.apply(weight, *(part.to(weight.dtype) for part in parts))
        return torch.unflatten(outputs, 0, inputs.shape[:-1])


class _Adapted(torch.autograd.Function):
    """Both ways, the adapter's product is added in place to the frozen weight's."""

    @staticmethod
    def forward(context: Any, weight: Frozen, inputs: Tensor, bias: Tensor, down: Tensor, up: Tensor) -> Tensor:
        narrow = linear(inputs, down) * _SCALE
        context.weight = weight
        context.save_for_backward(inputs, down, up, narrow)
        return weight.forward(inputs, bias).addmm_(narrow, up.T)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        inputs, down, up, narrow = context.saved_tensors
        (of_outputs,) = gradients
        of_narrow = of_outputs @ up * _SCALE
        of_inputs = context.weight.backward(of_outputs).addmm_(of_narrow, down) if context.needs_input_grad[1] else None
        return None, of_inputs, None, of_narrow.T @ inputs, (narrow.T @ of_outputs).T
