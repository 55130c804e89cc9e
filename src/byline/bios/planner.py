"""The network that tells which candidates a bio would name, from each one alone."""

from collections.abc import Sequence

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
        trust_support(hidden, output, [_FIRST_LOG_ODDS], outputs=1)

    def forward(self, features: Tensor, vectors: Tensor, entries: Tensor) -> list[Tensor]:
        """Each candidate's log-odds, [candidates, 1]."""
        with torch.autocast(features.device.type, enabled=False):
            evidence = torch.cat([self.standardise(features), self.meaning(vectors)], -1)
            return [self.judge(evidence) + self.prior[entries + 1, None]]

    def judged(self, accounts: Sequence[Sequence[Tensor]]) -> Tensor:
        return self.forward(*map(torch.cat, zip(*accounts, strict=True)))[0]

    @torch.no_grad()
    def raise_odds(self, by: float) -> None:
        self.prior.add_(by)


@torch.no_grad()
def trust_support(hidden: nn.Linear, output: nn.Linear, biases: Sequence[float], outputs: int) -> None:
    """Start the first `outputs` by trusting the best supported entry, so that a short run names none at random."""
    hidden.weight[:_SUPPORT_UNITS, SUPPORT] = 1.0
    output.weight[:outputs, :_SUPPORT_UNITS] = 1 / _SUPPORT_UNITS
    output.bias.copy_(torch.tensor(biases))


class EntryVectors(nn.Module):
    """The catalogue's embeddings. They are stored with the weights, and never trained."""

    def __init__(self, vectors: Floats) -> None:
        super().__init__()
        # Rounded now as they will be on disk, so that training sees the candidates that writing will.
        self.vectors = nn.Parameter(torch.from_numpy(vectors).half().float())

    def forward(self, texts: Tensor) -> list[Tensor]:
        with torch.autocast(texts.device.type, enabled=False):
            return [texts @ self.vectors.T]
