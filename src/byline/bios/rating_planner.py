"""The network that rates each candidate beside the account's others: as its main subject, a side one, or neither."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

from byline.bios.features import FEATURES
from byline.bios.planner import trust_support
from byline.bios.ratings import RATINGS

_HIDDEN_SIZE, _MEANING_SIZE, _HEADS = 64, 24, 3
_DROPOUT, _DROPOUT_OF_THE_ACCOUNT = 0.2, 0.35
_OUTPUTS = 1 + len(RATINGS)
_OF_A_PAIR = 3
# These bring products of unit vectors and probabilities to the scale of the standardised features.
_GAIN_OF_THE_ACCOUNT, _GAIN_OF_A_PAIR, _GAIN_OF_THE_OTHERS = 30.0, 4.0, 3.0
# "Absent" stays this unlikely unless ratings teach it, as bios alone cannot.
_FIRST_LOGITS = (-5.0, -5.0, -4.0, 0.0, -5.0)


class RatingPlanner(nn.Module):
    """It rates each candidate alone, and then again with attention over the first ratings of the others."""

    def __init__(self, entries: int, width: int) -> None:
        super().__init__()
        self.prior = nn.Parameter(torch.zeros(1 + entries, _OUTPUTS))
        self.standardise = nn.BatchNorm1d(FEATURES, affine=False, momentum=0.02, eps=1e-3)
        self.dropout, self.account_dropout = nn.Dropout(_DROPOUT), nn.Dropout(_DROPOUT_OF_THE_ACCOUNT)
        self.meaning, self.of_account, self.for_account = (nn.Linear(width, _MEANING_SIZE) for _ in range(3))
        self.hidden = nn.Linear(FEATURES + 3 * _MEANING_SIZE, _HIDDEN_SIZE)
        self.first = nn.Linear(_HIDDEN_SIZE, _OUTPUTS)
        self.salience, self.nearness = nn.Linear(_HIDDEN_SIZE, _HEADS), nn.Linear(_OF_A_PAIR, _HEADS)
        others = _HEADS * (_OF_A_PAIR + len(RATINGS) + 2)
        self.second = nn.Sequential(
            nn.Linear(_HIDDEN_SIZE + others, _HIDDEN_SIZE), nn.GELU(), nn.Linear(_HIDDEN_SIZE, _OUTPUTS)
        )
        trust_support(self.hidden, self.first, _FIRST_LOGITS, outputs=2)

    def forward(self, *account: Tensor) -> list[Tensor]:
        return [self.judged([account])]

    def judged(self, accounts: Sequence[Sequence[Tensor]]) -> Tensor:
        """For each candidate, the log-odds that a bio names it and then the logits of its ratings."""
        with torch.autocast(self.prior.device.type, enabled=False):
            parts = zip(*(self._described(*account) for account in accounts), strict=True)
            features, entries, meanings = map(torch.cat, parts)
            hidden = self.dropout(gelu(self.hidden(torch.cat([self.standardise(features), meanings], -1))))
            first = self.first(hidden) + self.prior[entries + 1]
            others, start = [], 0
            for _, vectors, _, supports, _ in accounts:
                own = slice(start, start := start + vectors.shape[0]) if len(accounts) > 1 else slice(None)
                others.append(self._others(hidden[own], first[own, 1:].log_softmax(-1), vectors, supports))
            judged: Tensor = first + self.second(torch.cat([hidden, _GAIN_OF_THE_OTHERS * torch.cat(others)], -1))
            return judged

    @torch.no_grad()
    def raise_odds(self, by: float) -> None:
        self.prior[:, :3] += by

    def _described(
        self, features: Tensor, vectors: Tensor, entries: Tensor, supports: Tensor, posts: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`supports`, [candidates, posts], is 1 where a post supports a candidate. `posts` are their vectors."""
        account = self.account_dropout(normalize(posts.sum(0), dim=0).expand_as(vectors))
        suits = _GAIN_OF_THE_ACCOUNT * self.of_account(account) * self.for_account(self.dropout(vectors))
        name, its_posts = (self.meaning(self.dropout(each)) for each in (vectors, normalize(supports @ posts)))
        return features, entries, torch.cat([name, suits, its_posts], -1)

    def _others(self, hidden: Tensor, log_ratings: Tensor, vectors: Tensor, supports: Tensor) -> Tensor:
        """What each head sees of the other candidates: their overlap with this one, and their ratings beside its."""
        shared, sizes, ratings = supports @ supports.T, supports.sum(1), log_ratings.exp()
        pairs = torch.stack([shared / sizes[:, None], shared / sizes, vectors @ vectors.T], -1)
        places = torch.arange(vectors.shape[0], device=vectors.device)
        scores = self.salience(hidden) + 2 * log_ratings[:, :1] + _GAIN_OF_A_PAIR * self.nearness(pairs)
        weights = scores.masked_fill((places[:, None] == places)[..., None], -1e4).softmax(1)
        seen = torch.cat([pairs, ratings.expand(pairs.shape[0], -1, -1), ratings[:, :2] - ratings[:, None, :2]], -1)
        return torch.flatten(weights.mT @ seen, 1)
