"""The network that tells which candidates a bio would name."""

import torch
from torch import Tensor, nn

from byline.bios.candidates import FEATURES
from byline.model.runtime import Floats

_HIDDEN_SIZE, _MEANING_SIZE = 64, 8
_DROPOUT = 0.2


class Planner(nn.Module):
    """It reads mostly counts and cosines, so it judges an interest that it never saw as it does any other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.standardise = nn.BatchNorm1d(FEATURES, affine=False, momentum=0.02, eps=1e-3)
        # Enough to tell a subject from "weekend", and too little to remember subjects.
        self.meaning = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(width, _MEANING_SIZE))
        self.judge = nn.Sequential(
            nn.Linear(FEATURES + _MEANING_SIZE, _HIDDEN_SIZE),
            nn.GELU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(_HIDDEN_SIZE, 1),
        )

    def forward(self, features: Tensor, vectors: Tensor) -> list[Tensor]:
        """Each candidate's log-odds."""
        with torch.autocast(features.device.type, enabled=False):
            return [self.judge(torch.cat([self.standardise(features), self.meaning(vectors)], -1))[:, 0]]


class EntryVectors(nn.Module):
    """The catalogue's embeddings. They are stored with the weights, and never trained."""

    def __init__(self, vectors: Floats) -> None:
        super().__init__()
        # Rounded now as they will be on disk, so that training sees the candidates that writing will.
        self.vectors = nn.Parameter(torch.from_numpy(vectors).half().float())

    def forward(self, texts: Tensor) -> list[Tensor]:
        with torch.autocast(texts.device.type, enabled=False):
            return [texts @ self.vectors.T]
