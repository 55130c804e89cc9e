"""How alike two lines are, from 0 to 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy.sparse import csr_array

from byline.insights import Similarity
from byline.model.runtime import Floats, Integers
from byline.text.cleaning import clean
from byline.text.words import words

MEASURES: dict[Similarity, str] = {
    "jaccard": "Jaccard similarity of words",
    "cosine": "Cosine similarity of word counts",
    "edit": "Similarity by edit distance",
}
_PAIRS_AT_ONCE = 200_000
_HAN_PAIR, _HAN_RUN = regex.compile(r"\p{Han}{2}"), regex.compile(r"\p{Han}{2,}")


class Comparer:
    """Compares lines by their places in `lines`."""

    def __init__(self, lines: Sequence[str], kind: Similarity) -> None:
        self._kind, cleaned = kind, [clean(line).casefold() for line in lines]
        if kind == "edit":
            self._texts = np.array(cleaned, object)
            return
        known: dict[str, int] = {}
        cells = [(row, known.setdefault(word, len(known))) for row, text in enumerate(cleaned) for word in _units(text)]
        counts = csr_array(
            (np.ones(len(cells), np.float32), np.array(cells, int).reshape(-1, 2).T), (len(lines), len(known) + 1)
        )
        self._rows = counts.sign() if kind == "jaccard" else counts
        self._squares = self._rows.power(2).sum(1)

    def grid(self, first: Integers, second: Integers) -> Floats:
        if self._kind == "edit":
            return process.cdist(self._texts[first], self._texts[second], scorer=Levenshtein.normalized_similarity)
        products = (self._rows[first] @ self._rows[second].T).toarray()
        return self._scaled(products, self._squares[first, None], self._squares[second])

    def pairs(self, first: Integers, second: Integers) -> Floats:
        """Of each line of `first` with the one at the same place in `second`."""
        parts = [slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(first), _PAIRS_AT_ONCE)]
        return np.concatenate([np.empty(0, np.float32), *(self._pairs(first[part], second[part]) for part in parts)])

    def _pairs(self, first: Integers, second: Integers) -> Floats:
        if self._kind == "edit":
            return process.cpdist(self._texts[first], self._texts[second], scorer=Levenshtein.normalized_similarity)
        products = (self._rows[first] * self._rows[second]).sum(1)
        return self._scaled(products, self._squares[first], self._squares[second])

    def _scaled(self, products: Any, first: Any, second: Any) -> Floats:
        whole = first + second - products if self._kind == "jaccard" else np.sqrt(first * second)
        scaled: Floats = products / whole.clip(min=1)
        return scaled


def _units(text: str) -> list[str]:
    """Words or, in Chinese, pairs of characters, so that a figure does not depend on a word segmenter."""
    return words(_HAN_RUN.sub(" ", text)) + _HAN_PAIR.findall(text, overlapped=True)
