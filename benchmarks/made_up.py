"""Seeded text for the benchmarks, shuffled from the examples' words. Each seed gives text that no cache has met."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from byline.headlines.briefs import Brief

Work = Callable[[int], object]  # What is timed. It takes a seed.
EXAMPLES = Path(__file__).parent.parent / "examples"
BACKBONE = "facebook/bart-base"
BEAMS = 4
_WORDS = [
    word for name in ("draft.md", "posts.csv") for word in (EXAMPLES / name).read_text().split() if word.isalpha()
]


class Size(NamedTuple):
    items: int
    tokens_in: int
    tokens_out: int


def text(words: int, seed: object) -> str:
    return " ".join(Random(str(seed)).choices(_WORDS, k=words))


def drafts(size: Size, seed: int) -> list[str]:
    """Each is longer than the encoder's input, so every contender reads exactly `tokens_in`."""
    return [text(size.tokens_in, (seed, item)) for item in range(size.items)]


def brief(draft: str, author: object, week: object) -> Brief:
    """It fills both extractors' inputs."""
    return Brief(draft, [text(8, (author, place)) for place in range(10)], text(48, week).split())
