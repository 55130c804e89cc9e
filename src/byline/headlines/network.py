"""MEBART: the backbone, with a style vector and a trend vector added to every encoder state."""

from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor, nn

from byline.headlines.briefs import Brief
from byline.headlines.settings import HeadlineSettings
from byline.model.backbone import Backbone, Encoded
from byline.model.folder import ModelFolder
from byline.model.tensors import best_device, masked_mean, padded
from byline.model.weights import restore


class Extractor(nn.Module):
    """A preference extractor: an encoder of its own, with mean pooling."""

    def __init__(self, backbone: Backbone, most_tokens: int) -> None:
        super().__init__()
        self.encoder = backbone.encoder_copy()
        self._tokens, self._width = backbone.tokens, backbone.width
        self._most_tokens = min(most_tokens, backbone.positions)

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """A vector for each text, [texts, width]. An empty text gives zeros, and equal texts are encoded once."""
        device = next(self.encoder.parameters()).device
        framed = [tuple(self._tokens.frame(text, self._most_tokens)) if text else () for text in texts]
        distinct = list(dict.fromkeys([(), *framed]))
        vectors = torch.zeros(1, self._width, device=device)
        if distinct[1:]:
            ids, mask = padded(distinct[1:], self._tokens.pad, device)
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
            vectors = torch.cat([vectors, masked_mean(states, mask)])
        return vectors[[distinct.index(text) for text in framed]]


class HeadlineModel(nn.Module):
    def __init__(self, settings: HeadlineSettings) -> None:
        super().__init__()
        self.settings = settings
        self.backbone = Backbone(settings)
        self.style = Extractor(self.backbone, settings.style_tokens) if settings.style else None
        self.trend = Extractor(self.backbone, settings.trend_tokens) if settings.trends else None

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        model = cls(folder.settings(HeadlineSettings))
        restore(model, folder)
        return model.to(best_device()).eval()

    def encode(self, briefs: Sequence[Brief], sources: Sequence[Sequence[int]] | None = None) -> Encoded:
        """Pre-training passes masked headlines as `sources`, in place of the drafts."""
        tokens = self.backbone.tokens
        vectors = []
        if self.style:
            vectors.append(self.style([tokens.join(self._styled(brief)) for brief in briefs]))
        if self.trend:
            vectors.append(self.trend([tokens.encode(" ".join(brief.buzzwords)) for brief in briefs]))
        sources = sources or [self._source(brief) for brief in briefs]
        return self.backbone.encode(sources, added=torch.stack(vectors).sum(0) if vectors else None)

    def headlines_read(self, brief: Brief) -> list[str]:
        """The earlier headlines that reach the model, by either way."""
        styled = len(self._styled(brief)) if self.style else 0
        return list(brief.earlier[: max(styled, len(self._pasted(brief)))])

    def _source(self, brief: Brief) -> list[int]:
        tokens, limit = self.backbone.tokens, self.backbone.source_tokens
        pasted = self._pasted(brief)
        draft = tokens.encode(brief.draft, tokens.room(limit) - sum(len(headline) + 1 for headline in pasted))
        return tokens.frame(tokens.join([draft, *pasted]), limit)

    def _styled(self, brief: Brief) -> list[list[int]]:
        return self._headlines(brief.earlier, self.backbone.tokens.room(self.settings.style_tokens))

    def _pasted(self, brief: Brief) -> list[list[int]]:
        return self._headlines(brief.earlier[: self.settings.pasted_headlines], self.backbone.source_tokens // 3)

    def _headlines(self, earlier: Sequence[str], room: int) -> list[list[int]]:
        """The newest headlines that fit whole in `room` tokens. Only a first one that is too long alone is cut."""
        kept: list[list[int]] = []
        for headline in earlier:
            ids = self.backbone.tokens.encode(headline)
            if kept and len(ids) > room:
                break
            kept.append(ids[:room])
            room -= len(ids) + 1
        return kept
