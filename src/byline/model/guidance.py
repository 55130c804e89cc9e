"""Topic-word guidance by gradient: UTGED's Eq. 7-9."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from byline.model.backbone import Encoded
from byline.model.decoder import Decoder, Step
from byline.model.tensors import padded

_LEAST_NORM = 1e-12


@dataclass(frozen=True)
class Guidance:
    words: Sequence[Sequence[int]]  # Each item's topic words, as tokens. An item with none is not guided.
    step_size: float = 0.25
    gamma: float = 1.5
    iterations: int = 1

    def step(self, decoder: Decoder, tokens: Tensor, past: Sequence[Tensor], encoded: Encoded) -> Step:
        """A decoder step whose logits come from perturbed states. The past that it returns is not perturbed."""
        beams = len(tokens) // len(self.words)
        words, real = (part.repeat_interleave(beams, dim=0) for part in padded(self.words, 0, tokens.device))
        states, mask = (part.repeat_interleave(beams, dim=0) for part in encoded)
        moved = [states, *past]
        plain = None
        for _ in range(self.iterations):
            with torch.enable_grad():
                moved = [tensor.detach().requires_grad_() for tensor in moved]
                step = decoder.step(tokens, moved[1:], Encoded(moved[0], mask))
                topical = step.logits.log_softmax(-1).gather(1, words).masked_fill(~real, -torch.inf)
                # Rows do not interact, so the gradient of their sum is each beam's own.
                gradients = torch.autograd.grad(topical[real.any(1)].logsumexp(1).sum(), moved)
            plain = plain or step
            moved = [
                tensor.detach() + self._update(gradient) for tensor, gradient in zip(moved, gradients, strict=True)
            ]
        assert plain is not None
        guided = decoder.step(tokens, moved[1:], Encoded(moved[0], mask))
        return Step(guided.logits, [tensor.detach() for tensor in plain.past], guided.attention)

    def _update(self, gradient: Tensor) -> Tensor:
        norm = torch.linalg.vector_norm(gradient, dim=tuple(range(1, gradient.ndim)), keepdim=True)
        update: Tensor = gradient * (self.step_size / norm.clamp_min(_LEAST_NORM) ** self.gamma)
        return update
