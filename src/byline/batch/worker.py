"""Writing one bucket's rows. One process and every Ray actor run this same code."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

import polars as pl
from filelock import FileLock

from byline.batch.job import BatchJob
from byline.batch.parts import finished_rows, outcome_fields, write_part
from byline.errors import BylineError
from byline.headlines.briefs import brief_for, check_draft
from byline.headlines.style import EarlierHeadlines
from byline.orders import Order, Outcome
from byline.posts import Post
from byline.sources.posts_table import SCHEMA, posts_in
from byline.writer import Writer

# With a batch in hand, a part is then written at least every 15 seconds.
SECONDS_BETWEEN_PARTS, _SECONDS_OF_A_BATCH = 7.0, 4.0
_FIRST_BATCH, _LARGEST_BATCH = 4, 256
_LEFT_OUT = "This row is no public post: it is private, reposted, deleted or empty."


class _Task(NamedTuple):
    fields: dict[str, Any]  # Those of its row in the output that say whose it is.
    order: Callable[[], Order]


class Worker:
    def __init__(self, job: BatchJob) -> None:
        self._job, self._writer, self._batch = job, Writer(job.model, precision=job.precision), _FIRST_BATCH
        self._trends = self._writer.trends(job.trends) if job.trends.exists() else None
        self._writer.load(job.options.job)

    def fill(self, bucket: int) -> Iterator[int]:
        """Write what the bucket still lacks. Yields the number of rows in each batch."""
        if (rows := self._job.buckets.rows(bucket)) is None:
            return
        # A worker that was given up for dead may still be writing.
        with FileLock(self._job.work / f"{bucket}.lock"):
            done = finished_rows(self._job, bucket)
            every = self._bios(rows) if self._job.options.job == "bio" else self._headlines(rows)
            tasks = (task for task in every if task.fields["row"] not in done)
            written: list[dict[str, Any]] = []
            saved = time.monotonic()
            while batch := list(islice(tasks, self._batch)):
                started = time.monotonic()
                written += [
                    task.fields | outcome_fields(found)
                    for task, found in zip(batch, self._outcomes(batch), strict=True)
                ]
                fitting = len(batch) * _SECONDS_OF_A_BATCH / max(time.monotonic() - started, 1e-3)
                self._batch = max(1, int(min(fitting, 2 * self._batch, _LARGEST_BATCH)))
                if time.monotonic() - saved >= SECONDS_BETWEEN_PARTS:
                    write_part(self._job, bucket, written)
                    written, saved = [], time.monotonic()
                yield len(batch)
            if written:
                write_part(self._job, bucket, written)

    def _outcomes(self, batch: Sequence[_Task]) -> list[Outcome | BylineError]:
        try:
            return self._writer.fill_from(lambda task: task.order(), batch)
        # A fault of the machine or of the model would be every row's, and must stop the batch.
        except BylineError, OSError, MemoryError, RuntimeError:
            raise
        except Exception as error:
            if len(batch) > 1:
                return [found for task in batch for found in self._outcomes([task])]
            return [BylineError(f"Byline failed on this row ({type(error).__name__}).")]

    def _bios(self, rows: pl.DataFrame) -> Iterator[_Task]:
        def order(own: pl.DataFrame) -> Order:
            return self._writer.bio_order(self._job.options, posts_in(own.drop_nulls("text").select(*SCHEMA)))

        for (author,), own in rows.group_by("author", maintain_order=True):
            yield _Task({"author": author, "row": own["row"][0]}, partial(order, own))

    def _headlines(self, rows: pl.DataFrame) -> Iterator[_Task]:
        for (author,), own in rows.group_by("author", maintain_order=True):
            public = own.drop_nulls("text")
            posts = dict(zip(public["row"], posts_in(public.select(*SCHEMA)), strict=True))
            style = cache(partial(EarlierHeadlines, posts.values() if author else ()))
            for row, key in own.select("row", "id").iter_rows():
                yield _Task({"id": key, "author": author, "row": row}, partial(self._headline, posts.get(row), style))

    def _headline(self, post: Post | None, style: Callable[[], EarlierHeadlines]) -> Order:
        if post is None:
            raise BylineError(_LEFT_OUT)
        check_draft(post.text)
        # With no title or time it is a draft, and comes after everything. With only a title, it could be of any time.
        has_a_past = post.time or not post.title
        buzzwords = self._trends.words(post.community, post.time) if self._trends and has_a_past else ()
        brief = brief_for(
            post.text,
            style() if has_a_past else EarlierHeadlines(()),
            buzzwords,
            post.time,
            self._writer.headline_settings,
        )
        return self._writer.order_of(self._job.options, post.text, brief)
