"""Sentence embeddings, for comparing posts with each other."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from byline.caching import current_store, key_of
from byline.model.runtime import Floats, open_runtime
from byline.model.settings import Precision

if TYPE_CHECKING:
    from byline.model.programs import Network

_BATCH = 8


class SentenceEncoder:
    """It is never trained, so it is no part of a model folder."""

    def __init__(self, name: str, precision: Precision, most_tokens: int) -> None:
        self._name, self._most_tokens = name, most_tokens
        self._runtime = open_runtime(name, partial(_network, name), precision)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, [texts, width]."""
        if (store := current_store()) is None or not texts:
            return self._embed(texts)
        keys = {text: key_of("embedding", self._name, self._most_tokens, text) for text in texts}
        found = {text: store.get(key) for text, key in keys.items()}
        missing = [text for text, vector in found.items() if vector is None]
        for text, vector in zip(missing, self._embed(missing), strict=True):
            found[text] = store[keys[text]] = vector.tobytes()
        return np.stack([np.frombuffer(found[text] or b"", np.float32) for text in texts])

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
