"""An input as the decoder sees it, and the decoder's state as a search moves from token to token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from byline.model.runtime import Floats, Integers, Runtime

# Changes the next token's log-probabilities, [beams, vocabulary], in place, given each beam's tokens so far.
Hook = Callable[[Floats, Sequence[Sequence[int]]], None]
# Whether a hypothesis may be these tokens so far. The last is the end token where it would finish.
Constraint = Callable[[Sequence[int]], bool]


@dataclass(frozen=True)
class Input:
    states: Any  # [positions, width]
    # Each layer's cross-attention keys and values, in one copy for all beams. In 8 bits, their scales come last.
    memory: Sequence[Any]
    hook: Hook | None = None
    allows: Constraint | None = None
    topic_tokens: Sequence[int] = ()  # What gradient guidance steers to.


def encode(runtime: Runtime, ids: Sequence[int], prefix: Any = None, added: Sequence[Any] = ()) -> Input:
    """`prefix`, [length, width], goes before the input, and each of `added`, [width], onto every state."""
    width = runtime.tokens.width
    states, *memory = runtime.run(
        "encode",
        np.array(ids, np.int64),
        runtime.zeros((0, width)) if prefix is None else prefix,
        sum(added, runtime.zeros((width,))),
    )
    return Input(states, memory)


class Prediction(NamedTuple):
    log_probabilities: Floats  # [items, beams, vocabulary]
    attention: Floats  # The last layer's cross-attention, averaged over heads, [items, beams, positions]


class Decoding(Protocol):
    def start(self) -> Prediction:
        """Read the decoder's prompt, as one beam for each item."""

    def advance(self, tokens: Integers, parents: Integers) -> Prediction:
        """Read each new beam's token after the beam that it continues. Both are [items, beams]."""

    def keep(self, items: Sequence[int]) -> None:
        """Go on with these items alone."""


class PlainDecoding:
    """An item's beams write into one past, and a mask shows each its own ancestors. Nothing is ever reordered."""

    def __init__(self, runtime: Runtime, inputs: Sequence[Input]) -> None:
        self._runtime = runtime
        lengths = np.array([len(each.states) for each in inputs])
        self._padding = _blocking(np.arange(lengths.max()) < lengths[:, None])[:, None, None]
        self._memory = [_stacked(runtime, parts) for parts in zip(*(each.memory for each in inputs), strict=True)]
        items, heads, _, size = self._memory[1].shape
        self._past: Sequence[Any] = [runtime.zeros((items, heads, 0, size))] * (len(self._memory) // 2 * 2)
        self._place = len(runtime.tokens.decoder_prompt) - 1

    def start(self) -> Prediction:
        prompt, items = np.array(self._runtime.tokens.decoder_prompt), len(self._padding)
        self._seen = np.tile(np.tri(len(prompt), dtype=bool), (items, 1, 1))
        prediction = self._step(np.tile(prompt, (items, 1)), np.arange(len(prompt)))
        self._seen = self._seen[:, -1:]
        return Prediction(*(part[:, -1:] for part in prediction))

    def advance(self, tokens: Integers, parents: Integers) -> Prediction:
        items, beams = tokens.shape
        ancestors = np.take_along_axis(self._seen, parents[..., None], axis=1)
        self._seen = np.concatenate([ancestors, np.tile(np.eye(beams, dtype=bool), (items, 1, 1))], axis=2)
        self._place += 1
        return self._step(tokens, np.full(beams, self._place))

    def keep(self, items: Sequence[int]) -> None:
        self._seen, self._padding = self._seen[items], self._padding[items]
        self._memory, self._past = ([part[items] for part in parts] for parts in (self._memory, self._past))

    def _step(self, tokens: Integers, places: Integers) -> Prediction:
        scores, attention, *self._past = self._runtime.run(
            "step", tokens, places, _blocking(self._seen)[:, None], self._padding, *self._past, *self._memory
        )
        return Prediction(self._runtime.numpy(scores), self._runtime.numpy(attention))


def _blocking(allowed: Any) -> Floats:
    return np.where(allowed, np.float32(0), np.float32(-np.inf))


def _stacked(runtime: Runtime, parts: Sequence[Any]) -> Any:
    """Arrays of [1, heads, rows, columns] as one, each filled out with zeros."""
    if len(parts) == 1:
        return parts[0]
    _, *sizes = map(max, zip(*(part.shape for part in parts), strict=True))
    stacked = runtime.zeros((len(parts), *sizes), parts[0].dtype)
    for item, part in enumerate(parts):
        stacked[item, :, : part.shape[2], : part.shape[3]] = part[0]
    return stacked
