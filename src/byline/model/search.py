"""The one beam search."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from byline.model.decoding import Decoding, Input, PlainDecoding
from byline.model.runtime import Floats, Runtime
from byline.model.settings import Settings
from byline.model.tokens import Tokens

Decoder = Callable[[Runtime, Sequence[Input]], Decoding]

_CANDIDATES_PER_BEAM = 2
_CANDIDATES_PER_CONSTRAINED_BEAM = 16
_LEAST_COVERAGE = 1e-6
_OPENING = 2
_BLOCK = 128
# Dropping finished items copies the others' memory, so it waits until this share of the batch is idle.
_MOST_IDLE = 0.25


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]  # Without the end token.
    score: float
    end_probability: float  # How likely the model found it to stop here; 0 where the token limit cut it off.


class _Beam(NamedTuple):
    tokens: tuple[int, ...] = ()
    log_probability: float = 0.0
    parent: int = 0  # The beam of the step before that it continues.


@dataclass
class _Item:
    """The search of one input."""

    settings: Settings
    tokens: Tokens
    input: Input
    coverage: Floats  # The attention that each position has had, [beams of the step before, positions]
    live: list[_Beam] = field(default_factory=lambda: [_Beam()])
    finished: list[Hypothesis] = field(default_factory=list)

    def advance(self, scores: Floats, attention: Floats) -> None:
        """Extend the live beams, given each one's log-probabilities for the next token and its cross-attention."""
        width, parents, end = self.settings.beams, self.live, self.tokens.end
        # A model's output layer can be wider than its tokenizer.
        scores = scores[: len(parents), : self.tokens.count]
        if self.input.hook:
            self.input.hook(scores, [beam.tokens for beam in parents])
        scores[:, list(self.tokens.special - {end})] = -np.inf
        penalties = self._cover(attention)
        considered = width * (_CANDIDATES_PER_CONSTRAINED_BEAM if self.input.allows else _CANDIDATES_PER_BEAM)
        so_far = np.array([beam.log_probability for beam in parents], np.float32)
        self.live = []
        taken = 0
        for log_probability, beam, token in best_candidates(scores, so_far, considered):
            tokens = (*parents[beam].tokens, token)
            if not self._may_take(tokens):
                continue
            taken += 1
            if token != end and len(tokens) < self.tokens.target_limit(self.settings):
                self.live.append(_Beam(tokens, log_probability, beam))
                if len(self.live) == width:
                    break
            elif taken <= width:
                score = self._normalised(log_probability, len(tokens)) + penalties[beam]
                ending = float(np.exp(scores[beam, end])) if token == end else 0.0
                self.finished.append(Hypothesis(tokens[:-1] if token == end else tokens, score, ending))
        self.finished.sort(key=lambda hypothesis: -hypothesis.score)
        if self.live and len(self.finished) >= width:
            best = self.live[0]
            hope = self._normalised(best.log_probability, len(best.tokens)) + penalties[best.parent]
            if hope <= self.finished[width - 1].score:
                self.live = []

    def rows(self) -> list[tuple[int, int]]:
        """The last token and the parent of each of the decoder's beams. What spare ones predict is never read."""
        spare = [(self.tokens.end, 0)] * (self.settings.beams - len(self.live))
        return [(beam.tokens[-1], beam.parent) for beam in self.live] + spare

    def _cover(self, attention: Floats) -> list[float]:
        """Wu et al.'s coverage term for each live beam.

        It is a mean over the source where theirs is a sum: on a long article the sum drowns the log-probability.
        """
        if not self.settings.coverage_weight:
            return [0.0] * len(self.live)
        before = self.coverage[[beam.parent for beam in self.live]]
        self.coverage = before + attention[: before.shape[0], : before.shape[1]]
        logs = np.log(self.coverage.clip(_LEAST_COVERAGE, 1.0))
        return [self.settings.coverage_weight * mean for mean in logs.mean(1).tolist()]

    def _may_take(self, tokens: tuple[int, ...]) -> bool:
        if tokens == (self.tokens.end,):
            return False
        alike = sum(beam.tokens[:_OPENING] == tokens[:_OPENING] for beam in self.live)
        if tokens[-1] != self.tokens.end and alike == self.settings.beams_per_opening:
            return False
        return self.input.allows is None or self.input.allows(tokens)

    def _normalised(self, log_probability: float, length: int) -> float:
        offset = self.settings.length_offset
        return float(log_probability / ((offset + length) / (offset + 1)) ** self.settings.length_power)


def beam_search(
    runtime: Runtime, inputs: Sequence[Input], settings: Settings, decoder: Decoder = PlainDecoding
) -> list[list[Hypothesis]]:
    """Every hypothesis that each input's search finished, best first."""
    items = [_Item(settings, runtime.tokens, each, np.zeros((1, len(each.states)), np.float32)) for each in inputs]
    batch, decoding = items, decoder(runtime, inputs)
    prediction = decoding.start()
    while True:
        for item, scores, attention in zip(batch, *prediction, strict=True):
            if item.live:
                item.advance(scores, attention)
        busy = [place for place, item in enumerate(batch) if item.live]
        if not busy:
            return [item.finished for item in items]
        if len(busy) <= (1 - _MOST_IDLE) * len(batch):
            decoding.keep(busy)
            batch = [batch[place] for place in busy]
        tokens, parents = np.array([item.rows() for item in batch]).transpose(2, 0, 1).copy()
        prediction = decoding.advance(tokens, parents)


def best_candidates(scores: Floats, so_far: Floats, count: int) -> Iterator[tuple[float, int, int]]:
    """The `count` highest (total, beam, token) of `scores` plus `so_far`, highest first, leaving out impossible ones.

    They lie in the `count` blocks of the vocabulary whose peaks are highest, so only those are sorted.
    """
    size = scores.shape[1]
    starts = np.arange(0, size, _BLOCK)
    peaks = (np.maximum.reduceat(scores, starts, axis=1) + so_far[:, None]).ravel()
    floor = np.partition(peaks, -count)[-count] if count <= len(peaks) else -np.inf
    beams, blocks = np.divmod(np.flatnonzero((peaks >= floor) & (peaks > -np.inf)), len(starts))
    tokens = starts[blocks, None] + np.arange(_BLOCK)
    totals = scores[beams[:, None], tokens.clip(max=size - 1)] + so_far[beams, None]
    rows, columns = np.nonzero((totals >= floor) & (totals > -np.inf) & (tokens < size))
    order = np.argsort(-totals[rows, columns], kind="stable")[:count]
    rows, columns = rows[order], columns[order]
    return zip(totals[rows, columns].tolist(), beams[rows].tolist(), tokens[rows, columns].tolist(), strict=True)
