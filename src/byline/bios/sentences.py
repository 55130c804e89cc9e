"""Sentence embeddings, for comparing posts with each other."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from byline.model.runtime import Floats, open_runtime
from byline.model.settings import Precision

if TYPE_CHECKING:
    from byline.model.programs import Network

_BATCH = 8
Embeddings = dict[tuple[str, int], dict[str, Floats]]
_store: ContextVar[Embeddings | None] = ContextVar("store", default=None)


@contextmanager
def keeping_embeddings(store: Embeddings) -> Iterator[None]:
    """Inside, no text is embedded twice. Outside, none is kept."""
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


class SentenceEncoder:
    """It is never trained, so it is no part of a model folder."""

    def __init__(self, name: str, precision: Precision, most_tokens: int) -> None:
        self._name, self._most_tokens = name, most_tokens
        self._runtime = open_runtime(name, partial(_network, name), precision)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, [texts, width]."""
        if (store := _store.get()) is None or not texts:
            return self._embed(texts)
        kept = store.setdefault((self._name, self._most_tokens), {})
        missing = [text for text in dict.fromkeys(texts) if text not in kept]
        kept.update(zip(missing, self._embed(missing), strict=True))
        return np.stack([kept[text] for text in texts])

    def _embed(self, texts: Sequence[str]) -> Floats:
        tokens = self._runtime.tokens
        encoded = [tokens.frame(tokens.encode(text, self._most_tokens), self._most_tokens) for text in texts]
        vectors = np.empty((len(texts), tokens.width), np.float32)
        # Texts of like length share a batch, which spares most padding.
        order = sorted(range(len(texts)), key=lambda row: len(encoded[row]))
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            lengths = np.array([len(encoded[row]) for row in rows])
            real = np.arange(lengths.max()) < lengths[:, None]
            ids = np.full(real.shape, tokens.pad, np.int64)
            ids[real] = [token for row in rows for token in encoded[row]]
            vectors[rows] = self._runtime.numpy(self._runtime.run("embed", ids, real.astype(np.int64))[0])
        return vectors


def _network(name: str) -> Network:
    from byline.bios.sentence_network import sentence_network

    return sentence_network(name)
