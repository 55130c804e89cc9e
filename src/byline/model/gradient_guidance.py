"""Topic-word guidance by gradient: UTGED's Eq. 7-9, exactly.

Cross-attention here follows EL-Attention (Yan et al., 2021): the key projection is folded into the query, and the value
projection comes after the weighted sum. Perturbed encoder states are thus never projected.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from byline.model.backbone import padding_of
from byline.model.decoding import Input, Prediction
from byline.model.runtime import Integers, Runtime
from byline.model.tensors import padded, stacked
from byline.model.torch_runtime import TorchRuntime
from byline.model.transformer import cross_attentions

_LEAST_NORM = 1e-12


@dataclass(frozen=True)
class GradientGuidance:
    step_size: float = 0.25
    gamma: float = 1.5
    iterations: int = 1

    def __call__(self, runtime: Runtime, inputs: Sequence[Input]) -> GuidedDecoding:
        assert isinstance(runtime, TorchRuntime)
        return GuidedDecoding(runtime, inputs, self)

    def moved(self, values: Tensor, gradient: Tensor) -> Tensor:
        """Eq. 9, with a norm for each beam. `values` holds one entry for each equal run of the gradient's rows."""
        norm = torch.linalg.vector_norm(gradient, dim=tuple(range(1, gradient.ndim)), keepdim=True)
        update = gradient.mul_(self.step_size / norm.clamp_min(_LEAST_NORM) ** self.gamma)
        return torch.unflatten(update, 0, (len(values), -1)).add_(values.detach()[:, None]).flatten(0, 1)


class GuidedDecoding:
    """Predicts from perturbed states, and keeps a past that is not perturbed. An input with no topic is left alone."""

    def __init__(self, runtime: TorchRuntime, inputs: Sequence[Input], guidance: GradientGuidance) -> None:
        self._runtime, self._guidance, self._step = runtime, guidance, runtime.modules["step"]
        self._states = stacked([each.states for each in inputs])
        self._padding = padding_of([each.states for each in inputs])
        self._words, self._real = padded([each.topic_tokens for each in inputs], 0, runtime.device)
        # Each is [items, beams, heads, tokens so far, head width].
        self._past = [runtime.zeros((len(inputs), 1, *inputs[0].memory[1][0, :, :0].shape))] * len(inputs[0].memory)

    @torch.no_grad()
    def start(self) -> Prediction:
        *earlier, last = self._runtime.tokens.decoder_prompt
        zeros = np.zeros((len(self._states), 1), np.intp)
        for token in earlier:
            past = [part[:, 0] for part in self._past]
            self._past = [part[:, None] for part in self._read(zeros + token, past, self._source(self._states))[2:]]
        return self.advance(zeros + last, zeros)

    @torch.no_grad()
    def advance(self, tokens: Integers, parents: Integers) -> Prediction:
        items, beams = tokens.shape
        owners = self._runtime.native(np.arange(items)[:, None])
        states, past = self._states, [part[owners, self._runtime.native(parents)].flatten(0, 1) for part in self._past]
        words, real = (part.repeat_interleave(beams, dim=0) for part in (self._words, self._real))
        for iteration in range(self._guidance.iterations):
            with torch.enable_grad():
                source, past = self._source(states), [part.requires_grad_() for part in past]
                scores, _, *grown = self._read(tokens, past, source)
                topical = scores[:, 0].gather(1, words).masked_fill(~real, -torch.inf)
                # Beams do not interact, so the gradient of their sum is each one's own.
                gradients = torch.autograd.grad(topical[real.any(1)].logsumexp(1).sum(), [*past, *source.products])
            if not iteration:
                self._past = [part.detach().unflatten(0, tokens.shape) for part in grown]
            states = self._guidance.moved(states, source.gradient(gradients[len(past) :]))
            past = list(map(self._guidance.moved, past, gradients[: len(past)], strict=True))
        scores, attention, *_ = self._read(tokens, past, self._source(states))
        return Prediction(*(self._runtime.numpy(part.view(items, beams, -1)) for part in (scores, attention)))

    def keep(self, items: Sequence[int]) -> None:
        self._states, self._padding = self._states[items], self._padding[items]
        self._words, self._real = self._words[items], self._real[items]
        self._past = [part[items] for part in self._past]

    def _source(self, states: Tensor) -> _FoldedAttention:
        padding = self._padding[:, 0].repeat_interleave(len(states) // len(self._padding), dim=0)
        return _FoldedAttention(cross_attentions(self._step.decoder), states, padding)

    def _read(self, tokens: Integers, past: Sequence[Tensor], source: _FoldedAttention) -> list[Tensor]:
        place, nothing_blocked = self._runtime.native([past[0].shape[2]]), self._runtime.zeros((1,))
        rows = self._runtime.native(tokens).view(-1, 1)
        outputs: list[Tensor] = self._step.attending(source, rows, place, nothing_blocked, past)
        return outputs


class _FoldedAttention:
    """Cross-attention on unprojected states, which have one entry for each equal run of beams.

    The states enter two products in each layer. From those products' gradients, theirs is one matrix product.
    """

    def __init__(self, attentions: Sequence[Any], states: Tensor, padding: Tensor) -> None:
        self._attentions, self._states, self._padding = attentions, states, padding
        self.products: list[Tensor] = []  # Each layer's scores, and then its weighted sum.
        self._factors: list[Tensor] = []  # What the states were multiplied by in each.

    def __call__(self, layer: int, query: Tensor) -> tuple[Tensor, Tensor]:
        attention = self._attentions[layer]
        rows, heads, _, size = query.shape
        groups, positions, width = self._states.shape
        keys, values = (linear.weight.view(heads, size, width) for linear in (attention.k_proj, attention.v_proj))
        # The key bias adds the same to every position's score, so the softmax drops it.
        folded = torch.einsum("rhk,hkd->rhd", query[:, :, 0] * attention.scaling, keys).reshape(groups, -1, width)
        scores = folded @ self._states.mT
        weights = (scores + self._padding).softmax(-1)
        summed = weights @ self._states
        self.products += [scores, summed]
        self._factors += [folded.view(rows, heads, width), weights.view(rows, heads, positions)]
        mixed = torch.einsum("rhd,hkd->rhk", summed.view(rows, heads, width), values)
        return (mixed + attention.v_proj.bias.view(heads, size))[:, :, None], weights.view(rows, heads, 1, positions)

    def gradient(self, of_products: Sequence[Tensor]) -> Tensor:
        """The gradient of the states for each beam, [beams, positions, width]."""
        rows, heads, _ = self._factors[0].shape
        gradients = [gradient.reshape(rows, heads, -1) for gradient in of_products]
        by_position = torch.cat([*gradients[::2], *self._factors[1::2]], dim=1)
        by_feature = torch.cat([*self._factors[::2], *gradients[1::2]], dim=1)
        return by_position.mT @ by_feature
