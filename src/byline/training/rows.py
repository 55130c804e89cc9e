"""The record of what a model was trained on, as hashes. They follow the words, and not a table's names or order."""

from collections.abc import Iterable
from typing import Self

import numpy as np
import regex
from safetensors.numpy import load, save
from xxhash import xxh3_64_intdigest

from byline.text.cleaning import plain_letters
from byline.training.corpus import BioExample
from byline.training.dataset import Dataset, Example
from byline.training.splits import Split

_POSTS_OF_AN_ACCOUNT = 32
# Strangers can share one post, such as a greeting.
_POSTS_TO_RECOGNISE = 2
_NO_WORD = regex.compile(r"\W+")


class SeenRows:
    def __init__(self, hashes: dict[str, np.ndarray]) -> None:
        self._hashes = hashes

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        splits: tuple[Split, ...] = ("train", "validation")
        return cls({split: _sorted(dataset.examples[split]) for split in splits})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls(load(stored))

    def to_bytes(self) -> bytes:
        return save(self._hashes)

    def has(self, example: Example, *, validation: bool) -> bool:
        """With `validation`, the rows that chose the weights count too."""
        known = [hashes for split, hashes in self._hashes.items() if validation or split == "train"]

        def count(texts: Iterable[str]) -> int:
            return sum(any(_holds(hashes, key) for hashes in known) for key in _keys(texts))

        if not isinstance(example, BioExample):
            return bool(count([example.post.text]))
        posts = example.history.texts
        return bool(count(example.bios)) or count(posts) >= min(_POSTS_TO_RECOGNISE, len(_keys(posts)))


def _keys(texts: Iterable[str]) -> list[int]:
    return sorted({xxh3_64_intdigest(_NO_WORD.sub("", plain_letters(text).casefold()).encode()) for text in texts})


def _recorded(example: Example) -> list[int]:
    if isinstance(example, BioExample):
        return _keys(example.bios) + _keys(example.history.texts)[:_POSTS_OF_AN_ACCOUNT]
    return _keys([example.post.text])


def _sorted(examples: Iterable[Example]) -> np.ndarray:
    return np.unique(np.array([key for example in examples for key in _recorded(example)], np.uint64))


def _holds(hashes: np.ndarray, key: int) -> bool:
    place = hashes.searchsorted(np.uint64(key))
    return bool(place < len(hashes) and hashes[place] == key)
