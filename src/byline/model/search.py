"""The one beam search."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from byline.model.backbone import Backbone, Encoded
from byline.model.decoder import Decoder
from byline.model.guidance import Guidance
from byline.model.settings import Settings

# Whether a hypothesis may be these tokens so far. The last is the end token where it would finish.
Constraint = Callable[[Sequence[int]], bool]

_CANDIDATES_PER_BEAM = 2
_CANDIDATES_PER_CONSTRAINED_BEAM = 16
_LEAST_COVERAGE = 1e-6
_OPENING = 2


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]  # Without the end token.
    score: float
    end_probability: float  # How likely the model found it to stop here; 0 where the token limit cut it off.


class _Beam(NamedTuple):
    tokens: tuple[int, ...]
    log_probability: float
    row: int  # The decoder row that it continues.


@dataclass
class _Item:
    """The search of one input."""

    settings: Settings
    end: int
    most_tokens: int
    allows: Constraint | None
    live: list[_Beam]
    finished: list[Hypothesis] = field(default_factory=list)

    def advance(
        self, first_row: int, candidates: Iterable[tuple[float, int, int]], ends: list[float], penalties: list[float]
    ) -> None:
        """Take the best (log-probability, beam, token) candidates. `ends` and `penalties` are by beam."""
        width, parents = self.settings.beams, self.live
        self.live = []
        taken = 0
        for log_probability, beam, token in candidates:
            if len(self.live) == width or log_probability == -torch.inf:
                break
            tokens = (*parents[beam].tokens, token)
            if not self._may_take(tokens):
                continue
            taken += 1
            if token != self.end and len(tokens) < self.most_tokens:
                self.live.append(_Beam(tokens, log_probability, first_row + beam))
            elif taken <= width:
                score = self._normalised(log_probability, len(tokens)) + penalties[beam]
                ended = token == self.end
                self.finished.append(Hypothesis(tokens[:-1] if ended else tokens, score, ends[beam] if ended else 0.0))
        self.finished.sort(key=lambda hypothesis: -hypothesis.score)
        if self.live and len(self.finished) >= width:
            best = self.live[0]
            hope = self._normalised(best.log_probability, len(best.tokens)) + penalties[best.row - first_row]
            if hope <= self.finished[width - 1].score:
                self.live = []

    def rows(self, first_row: int) -> list[_Beam]:
        """A beam for each of the item's decoder rows. Spare rows get one that can never be chosen."""
        spare = _Beam((self.end,), -torch.inf, first_row)
        return self.live + [spare] * (self.settings.beams - len(self.live))

    def _may_take(self, tokens: tuple[int, ...]) -> bool:
        if tokens == (self.end,):
            return False
        alike = sum(beam.tokens[:_OPENING] == tokens[:_OPENING] for beam in self.live)
        if tokens[-1] != self.end and alike == self.settings.beams_per_opening:
            return False
        return self.allows is None or self.allows(tokens)

    def _normalised(self, log_probability: float, length: int) -> float:
        offset = self.settings.length_offset
        return float(log_probability / ((offset + length) / (offset + 1)) ** self.settings.length_power)


@torch.no_grad()
def beam_search(
    backbone: Backbone,
    encoded: Encoded,
    settings: Settings,
    guidance: Guidance | None = None,
    constraints: Sequence[Constraint] | None = None,
) -> list[list[Hypothesis]]:
    """Every hypothesis that each item's search finished, best first."""
    decoder, device, width = Decoder(backbone), backbone.device, settings.beams
    count, end = len(encoded.states), backbone.tokens.end
    *start, last = backbone.decoder_prompt
    items = [
        _Item(
            settings,
            end,
            backbone.target_tokens,
            constraints[index] if constraints else None,
            [_Beam((), 0.0, index * width)],
        )
        for index in range(count)
    ]
    past = decoder.empty_past(count * width)
    for token in start:
        past = decoder.step(torch.full((count * width,), token, device=device), past, encoded).past
    coverage = torch.zeros(count * width, encoded.mask.shape[1], device=device)
    banned = torch.tensor(sorted(backbone.tokens.special - {end}), dtype=torch.long, device=device)
    considered = width * (_CANDIDATES_PER_CONSTRAINED_BEAM if constraints else _CANDIDATES_PER_BEAM)

    while any(item.live for item in items):
        beams = [beam for index, item in enumerate(items) for beam in item.rows(index * width)]
        rows = torch.tensor([beam.row for beam in beams], device=device)
        tokens = torch.tensor([beam.tokens[-1] if beam.tokens else last for beam in beams], device=device)
        past = [tensor[rows] for tensor in past]
        step = guidance.step(decoder, tokens, past, encoded) if guidance else decoder.step(tokens, past, encoded)
        past, coverage = step.past, coverage[rows] + step.attention

        # A model's output layer can be wider than its tokenizer.
        next_token = step.logits.log_softmax(-1).index_fill(1, banned, -torch.inf)[:, : backbone.tokens.count]
        totals = next_token + torch.tensor([beam.log_probability for beam in beams], device=device)[:, None]
        best, places = totals.view(count, -1).topk(min(considered, totals.numel() // count))
        ends = next_token[:, end].exp().view(count, width).tolist()
        penalties = (settings.coverage_weight * _log_coverage(coverage.view(count, width, -1), encoded.mask)).tolist()
        for index, item in enumerate(items):
            sources, choices = places[index] // totals.shape[1], places[index] % totals.shape[1]
            candidates = zip(best[index].tolist(), sources.tolist(), choices.tolist(), strict=True)
            item.advance(index * width, candidates, ends[index], penalties[index])
    return [item.finished for item in items]


def _log_coverage(coverage: Tensor, mask: Tensor) -> Tensor:
    """Wu et al.'s coverage term for [items, beams, positions].

    It is a mean over the source where theirs is a sum: on a long article the sum drowns the log-probability.
    """
    logs = coverage.clamp(_LEAST_COVERAGE, 1.0).log() * mask[:, None]
    return logs.sum(-1) / mask.sum(-1, keepdim=True)
