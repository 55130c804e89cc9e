"""The network that tells which candidates a bio would name."""

import torch
from torch import Tensor, nn

from byline.bios.features import FEATURES, SUPPORT
from byline.model.runtime import Floats

_HIDDEN_SIZE, _MEANING_SIZE = 64, 24
_DROPOUT = 0.2
_SUPPORT_UNITS, _FIRST_LOG_ODDS = 8, -5.0


class Planner(nn.Module):
    """It reads mostly counts and cosines, so it judges an interest that it never saw as it does any other."""

    def __init__(self, entries: int, width: int) -> None:
        super().__init__()
        # How readily bios name each entry. It stays 0 for one that training never meets. The first is for phrases.
        self.prior = nn.Parameter(torch.zeros(1 + entries))
        self.standardise = nn.BatchNorm1d(FEATURES, affine=False, momentum=0.02, eps=1e-3)
        # Enough to tell a subject from "weekend", and too little to remember subjects.
        self.meaning = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(width, _MEANING_SIZE))
        hidden, output = nn.Linear(FEATURES + _MEANING_SIZE, _HIDDEN_SIZE), nn.Linear(_HIDDEN_SIZE, 1)
        self.judge = nn.Sequential(hidden, nn.GELU(), nn.Dropout(_DROPOUT), output)
        # It starts by trusting the best supported entry, so that a short run does not name interests at random.
        with torch.no_grad():
            hidden.weight[:_SUPPORT_UNITS, SUPPORT] = 1.0
            output.weight[0, :_SUPPORT_UNITS] = 1 / _SUPPORT_UNITS
            output.bias.fill_(_FIRST_LOG_ODDS)

    def forward(self, features: Tensor, vectors: Tensor, entries: Tensor) -> list[Tensor]:
        """Each candidate's log-odds."""
        with torch.autocast(features.device.type, enabled=False):
            evidence = torch.cat([self.standardise(features), self.meaning(vectors)], -1)
            return [self.judge(evidence)[:, 0] + self.prior[entries + 1]]


class EntryVectors(nn.Module):
    """The catalogue's embeddings. They are stored with the weights, and never trained."""

    def __init__(self, vectors: Floats) -> None:
        super().__init__()
        # Rounded now as they will be on disk, so that training sees the candidates that writing will.
        self.vectors = nn.Parameter(torch.from_numpy(vectors).half().float())

    def forward(self, texts: Tensor) -> list[Tensor]:
        with torch.autocast(texts.device.type, enabled=False):
            return [texts @ self.vectors.T]
