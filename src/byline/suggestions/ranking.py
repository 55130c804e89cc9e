"""Choosing suggestions that are good and also unlike each other."""

from collections.abc import Callable, Mapping
from typing import Any

from byline.text.memory import remembered
from byline.text.words import jaccard, stem, words

Likeness = Callable[[str, str], float]


def word_overlap(first: str, second: str) -> float:
    return jaccard(_forms(first), _forms(second))


def distinct_best[Item](
    scores: Mapping[Item, float],
    count: int,
    variety: float,
    sameness: float,
    likeness: Callable[[Any, Any], float] = word_overlap,
) -> list[tuple[Item, float]]:
    """Up to `count` texts, or other items, with their final scores, best first.

    A text loses `variety` times its likeness to the most similar one chosen before it. At a likeness of `sameness` it
    is dropped.
    """
    overlap = dict.fromkeys(scores, 0.0)
    chosen: list[tuple[Item, float]] = []
    while overlap and len(chosen) < count:
        best = max(overlap, key=lambda text: scores[text] - variety * overlap[text])
        chosen.append((best, scores[best] - variety * overlap.pop(best)))
        updated = {text: max(before, likeness(text, best)) for text, before in overlap.items()}
        overlap = {text: value for text, value in updated.items() if value < sameness}
    return chosen


@remembered(1_000)
def _forms(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))
