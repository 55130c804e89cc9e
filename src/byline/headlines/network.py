"""MEBART: the backbone, with a style vector and a trend vector added to every encoder state."""

from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor, nn

from byline.headlines.briefs import Brief
from byline.headlines.inputs import HeadlineInputs
from byline.headlines.settings import HeadlineSettings
from byline.model.backbone import Backbone, conditioned_states
from byline.model.folder import ModelFolder
from byline.model.programs import Network, Program, backbone_programs, example_ids
from byline.model.weights import restore


class Extractor(nn.Module):
    """A preference extractor: an encoder of its own, with mean pooling."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.encoder = backbone.encoder_copy()

    def forward(self, *texts: Tensor) -> list[Tensor]:
        return [states.mean(0) for states in conditioned_states(self.encoder, texts)]


class HeadlineModel(nn.Module):
    def __init__(self, settings: HeadlineSettings) -> None:
        super().__init__()
        self.settings = settings
        self.backbone = Backbone(settings)
        self.inputs = HeadlineInputs(settings, self.backbone.tokens)
        self.style = Extractor(self.backbone) if settings.style else None
        self.trend = Extractor(self.backbone) if settings.trends else None

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        model = cls(folder.settings(HeadlineSettings))
        restore(model, folder)
        return model.eval()

    def network(self) -> Network:
        example = (example_ids(self.backbone.tokens),)
        extractors = {name: Program(extractor, example) for name, extractor in self._extractors().items()}
        return Network(self.settings.backbone, self.backbone.tokens, backbone_programs(self.backbone) | extractors)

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
        return self.backbone.encode(sources or [self.inputs.source(brief) for brief in briefs], added=added)

    def _extractors(self) -> dict[str, Extractor]:
        return {name: extractor for name, extractor in (("style", self.style), ("trend", self.trend)) if extractor}
