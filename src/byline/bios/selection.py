"""Which posts the encoder reads: UTGED's Algorithm 1, and the cut to fit that follows it."""

from collections.abc import Sequence

import numpy as np

from byline.model.runtime import Floats


def shortlist(similarity: Floats, threshold: float) -> list[int]:
    """Algorithm 1: take the most central post that remains, drop those too like it, and repeat."""
    remaining = np.ones(len(similarity), bool)
    chosen: list[int] = []
    while remaining.any():
        best = int(np.where(remaining, similarity @ remaining, -np.inf).argmax())
        chosen.append(best)
        remaining &= similarity[best] <= threshold
        remaining[best] = False
    return chosen


def ranked_shortlist(vectors: Floats, threshold: float) -> list[int]:
    """The shortlist, most representative first by Eq. 2 over all the posts."""
    similarity = vectors @ vectors.T
    centrality = similarity.mean(1).tolist()
    return sorted(shortlist(similarity, threshold), key=lambda index: -centrality[index])


def cut_to_fit(ranked: Sequence[int], lengths: Sequence[int], room: int) -> list[int]:
    """The top of the ranking that fits in `room` tokens, a separator between posts. The first is always kept."""
    kept: list[int] = []
    for index in ranked:
        if kept and lengths[index] > room:
            break
        kept.append(index)
        room -= lengths[index] + 1
    return kept
