"""MEBART: the backbone, with a style vector and a trend vector added to every encoder state."""

from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from byline.headlines.briefs import Brief
from byline.headlines.inputs import HeadlineInputs
from byline.headlines.settings import HeadlineSettings
from byline.model.backbone import Backbone, conditioned_states
from byline.model.folder import ModelFolder
from byline.model.programs import Network, Program, backbone_programs, example_ids
from byline.model.weights import restore

_FIRST_SHARPNESS = (2.0, 30.0)
_ATTENTION_RANK = 16


class Extractor(nn.Module):
    """A preference extractor: an encoder of its own, with mean pooling."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.encoder = backbone.encoder_copy()

    def forward(self, *texts: Tensor) -> list[Tensor]:
        return [states.mean(0) for states in conditioned_states(self.encoder, texts)]


class HistoryAttention(nn.Module):
    """One vector from all earlier headlines, after PPlug (Liu et al., 2024), with no pass of an encoder over them.

    Each head averages their tokens' embeddings, and learns how far to favour the posts that are like the draft.
    """

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        width = backbone.tokens.width
        self.embed = backbone.encoder.embed_tokens
        self.log_sharpness = nn.Parameter(torch.tensor(_FIRST_SHARPNESS).log()[:, None])
        self.down = nn.Linear(len(_FIRST_SHARPNESS) * width, _ATTENTION_RANK)
        self.up = nn.Linear(_ATTENTION_RANK, width, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, ids: Tensor, likeness: Tensor) -> list[Tensor]:
        """`likeness` has, for each token, that of its post."""
        heads = (self.log_sharpness.exp() * likeness).softmax(-1) @ self.embed(ids)
        return [self.up(self.down(layer_norm(heads, heads.shape[-1:]).flatten()).tanh())]


class HeadlineModel(nn.Module):
    def __init__(self, settings: HeadlineSettings) -> None:
        super().__init__()
        self.settings = settings
        self.backbone = Backbone(settings)
        self.inputs = HeadlineInputs(settings, self.backbone.tokens)
        self.style = Extractor(self.backbone) if settings.style else None
        self.trend = Extractor(self.backbone) if settings.has_trend_extractor else None
        self.attention = HistoryAttention(self.backbone) if settings.attention else None

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        model = cls(folder.settings(HeadlineSettings))
        restore(model, folder)
        return model.eval()

    def network(self) -> Network:
        example = (example_ids(self.backbone.tokens),)
        programs = {name: Program(extractor, example) for name, extractor in self._extractors().items()}
        if self.attention:
            programs["attention"] = Program(self.attention, (*example, torch.zeros(len(example[0]))), int8=False)
        return Network(self.settings.backbone, self.backbone.tokens, backbone_programs(self.backbone) | programs)

    def encode(self, briefs: Sequence[Brief], sources: Sequence[Sequence[int]] | None = None) -> Sequence[Tensor]:
        """Pre-training passes masked headlines as `sources`, in place of the drafts."""
        preferences = [self.inputs.preferences(brief) for brief in briefs]
        added = torch.zeros(len(briefs), self.backbone.tokens.width, device=self.backbone.device)
        for name, extractor in self._extractors().items():
            # An empty text adds nothing, and equal texts are encoded once.
            if distinct := list(dict.fromkeys(own[name] for own in preferences if own[name])):
                found = extractor(*(torch.tensor(ids, device=added.device) for ids in distinct))
                vectors = {(): torch.zeros_like(found[0]), **dict(zip(distinct, found, strict=True))}
                added = added + torch.stack([vectors[own[name]] for own in preferences])
        if self.attention:
            added = added + torch.stack([self._attended(self.attention, brief) for brief in briefs])
        return self.backbone.encode(sources or [self.inputs.source(brief) for brief in briefs], added=added)

    def _attended(self, attention: HistoryAttention, brief: Brief) -> Tensor:
        ids, likeness = (torch.as_tensor(part, device=self.backbone.device) for part in self.inputs.attended(brief))
        return attention(ids, likeness)[0].float() if len(ids) else likeness.new_zeros(self.backbone.tokens.width)

    def _extractors(self) -> dict[str, Extractor]:
        return {name: extractor for name, extractor in (("style", self.style), ("trend", self.trend)) if extractor}
