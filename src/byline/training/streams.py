"""A corpus read block by block. Each block's hashes go to `note`, which can so tell one corpus from another."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from byline.posts import Post
from byline.sources.buckets import Buckets
from byline.sources.containers import files_at
from byline.sources.hints import Hints
from byline.sources.posts_table import posts_in
from byline.sources.reading import stream_sources

type Note = Callable[[bytes], None]


def corpora_in(paths: Sequence[Path], hints: Hints, note: Note) -> list[list[Post]]:
    corpora: list[list[Post]] = [[] for _ in paths]
    for place, block in _blocks(paths, hints, note):
        corpora[place] += posts_in(block)
    return corpora


def accounts_in(paths: Sequence[Path], hints: Hints, note: Note) -> Iterator[tuple[str, list[Post]]]:
    """The posts go through temporary files, so that only a few accounts' are in memory at once."""
    size = sum(file.size for path in paths if path.is_file() or path.is_dir() for file in files_at(path))
    with TemporaryDirectory(prefix="byline-") as folder:
        buckets = Buckets(Path(folder), Buckets.count_for(size))
        for _, block in _blocks(paths, hints, note):
            buckets.add(block.drop_nulls("author").with_columns(row=0))
        yield from buckets.accounts()


def _blocks(paths: Sequence[Path], hints: Hints, note: Note) -> Iterator[tuple[int, pl.DataFrame]]:
    for place, table in stream_sources(paths, hints):
        block = table.frame()
        note(block.with_columns(source=place).hash_rows().to_numpy().tobytes())
        yield place, block
