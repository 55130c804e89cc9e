"""Requests that wait together are written together, on one thread that has the models to itself."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

_MOST_AT_ONCE = 32
# Clients that were answered together come back together, within about this many seconds.
_LINGER = 0.05


class _Waiting[Item, Result](NamedTuple):
    item: Item
    answer: asyncio.Future[Result]


class Batcher[Item, Result]:
    def __init__(self, work: Callable[[Sequence[Item]], Sequence[Result]]) -> None:
        self._work = work
        self._queue: asyncio.Queue[_Waiting[Item, Result]] = asyncio.Queue()

    async def submit(self, item: Item) -> Result:
        self._queue.put_nowait(waiting := _Waiting(item, asyncio.get_running_loop().create_future()))
        result: Result = await waiting.answer
        return result

    async def run(self) -> None:
        expected = 1
        while True:
            expected = await self._answer(await self._gather(expected)) + self._queue.qsize()

    async def _gather(self, expected: int) -> list[_Waiting[Item, Result]]:
        """A lone client never waits, since no other is then expected."""
        batch = [await self._queue.get()]
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER):
                while len(batch) < _MOST_AT_ONCE and (len(batch) < expected or not self._queue.empty()):
                    batch.append(await self._queue.get())
        return batch

    async def _answer(self, batch: Sequence[_Waiting[Item, Result]]) -> int:
        try:
            results = await asyncio.to_thread(self._work, [each.item for each in batch])
        except Exception as error:
            # One request's fault must not be the answer to the others.
            for each in batch:
                if len(batch) > 1:
                    await self._answer([each])
                elif not each.answer.done():
                    each.answer.set_exception(error)
        else:
            for each, result in zip(batch, results, strict=True):
                if not each.answer.done():
                    each.answer.set_result(result)
        return len(batch)
