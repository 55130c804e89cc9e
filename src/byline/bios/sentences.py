"""Sentence embeddings, for comparing posts with each other and with a bio."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoModel

from byline.model.hub import load_pretrained, load_tokenizer
from byline.model.tensors import masked_mean

_BATCH = 16
_MOST_TOKENS = 128


class SentenceEncoder:
    """A mean-pooled transformer encoder. It is never trained, so it is no part of a model folder."""

    def __init__(self, name: str, device: torch.device) -> None:
        self._tokenizer = load_tokenizer(name)
        self._model = load_pretrained(AutoModel.from_pretrained, name, trust_remote_code=False).to(device).eval()

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors on the CPU, [texts, width]."""
        device = self._model.device
        vectors = torch.empty(len(texts), self._model.config.hidden_size)
        # Texts of like length share a batch, which spares most padding.
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            batch = self._tokenizer(
                [texts[row] for row in rows],
                padding=True,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            ).to(device)
            # Training must select the same posts as use does, so its mixed precision stays out.
            with torch.autocast(device.type, enabled=False):
                states = self._model(**batch).last_hidden_state
            vectors[rows] = masked_mean(states, batch["attention_mask"]).float().cpu()
        return normalize(vectors, dim=-1)
