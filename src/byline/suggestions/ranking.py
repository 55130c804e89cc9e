"""Choosing suggestions that are good and also unlike each other."""

from collections.abc import Mapping

from byline.text.words import jaccard, stem, words


def distinct_best(scores: Mapping[str, float], count: int, variety: float, sameness: float) -> list[tuple[str, float]]:
    """Up to `count` texts with their final scores, best first.

    A text loses `variety` times its word overlap with the most similar one chosen before it. At an overlap of
    `sameness` it is dropped.
    """
    forms = {text: {stem(word) for word in words(text)} for text in scores}
    overlap = dict.fromkeys(scores, 0.0)
    chosen: list[tuple[str, float]] = []
    while overlap and len(chosen) < count:
        best = max(overlap, key=lambda text: scores[text] - variety * overlap[text])
        chosen.append((best, scores[best] - variety * overlap.pop(best)))
        updated = {text: max(before, jaccard(forms[text], forms[best])) for text, before in overlap.items()}
        overlap = {text: value for text, value in updated.items() if value < sameness}
    return chosen
