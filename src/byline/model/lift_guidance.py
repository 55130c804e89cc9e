"""Topic-word guidance with no gradient: a topic word gains only where the model already finds it plausible."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from byline.model.runtime import Floats

# A word is plausible within this much log-probability of the likeliest token.
_REACH = 4.0


@dataclass(frozen=True)
class LiftGuidance:
    """A hook for the search."""

    words: Sequence[int]  # Different tokens.
    lift: float  # Added to their logits.

    def __call__(self, scores: Floats, written: Sequence[Sequence[int]]) -> None:
        own = scores[:, self.words]
        fresh = np.array([[word not in tokens for word in self.words] for tokens in written], bool)
        lifts = np.float32(self.lift) * (fresh & (own >= scores.max(1, keepdims=True) - _REACH))
        scores[:, self.words] = own + lifts
        # The total before was 1, so only the lifted words are needed to normalise again.
        scores -= np.log1p((np.exp(own) * np.expm1(lifts)).sum(1, keepdims=True))
