"""BERT's corruption, for pre-training the extractors."""

from collections.abc import Sequence
from random import Random

from byline.model.tokens import Tokens

_SHARE_CHOSEN = 0.15


def corrupt(ids: Sequence[int], tokens: Tokens, random: Random) -> tuple[list[int], list[bool]]:
    """Choose 15% of the tokens, and at least one. Mask 80% of those, replace 10%, and leave 10% as they are.

    Returns the corrupted ids, and which positions were chosen.
    """
    chosen = [random.random() < _SHARE_CHOSEN for _ in ids]
    if not any(chosen):
        chosen[random.randrange(len(ids))] = True

    def corrupted(token: int) -> int:
        draw = random.random()
        return tokens.mask if draw < 0.8 else random.randrange(tokens.count) if draw < 0.9 else token

    return [corrupted(token) if pick else token for token, pick in zip(ids, chosen, strict=True)], chosen
