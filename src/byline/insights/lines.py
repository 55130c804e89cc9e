"""A source as the analyses read it: a line for each post, and the text of only a sample."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from byline.errors import BylineError, check_choice
from byline.posts import Post, evenly_spread
from byline.sources.hints import Hints
from byline.sources.posts_table import PostsTable, posts_in
from byline.sources.reading import read_sources

type Source = str | os.PathLike[str] | Iterable[Post] | PostsTable

_LEAST_SHARE_OF_TITLES = 0.2
_LINE_CHARACTERS = 200
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Lines:
    table: PostsTable
    frame: pl.DataFrame  # author, time, likes, community and line, for the posts that have a line.
    noun: str  # "headline" or, where few posts have a title and their openings stand in, "post".

    @classmethod
    def of(cls, source: Source, community: str | None = None) -> Self:
        if isinstance(source, str | os.PathLike):
            (table,) = read_sources([source], Hints())
        else:
            table = source if isinstance(source, PostsTable) else PostsTable.of_posts(source)
        if not len(table):
            raise BylineError("There are no posts to analyse. Give some that have a text or a title.")
        if community is not None:
            if not (known := table.counts("community")):
                raise BylineError("These posts name no community. Leave out --community.")
            check_choice("community", community, known)
            table = table.having("community", community)
        titled = table.counts_filled("title") >= _LEAST_SHARE_OF_TITLES * len(table)
        line = (pl.col("title") if titled else pl.coalesce("title", "text")).str.head(_LINE_CHARACTERS)
        blocks = (table.frame(start, _ROWS_AT_ONCE) for start in range(0, len(table), _ROWS_AT_ONCE))
        # Joined to nothing, a line is a copy, and no longer keeps its whole text in memory.
        frame = pl.concat(block.select("author", "time", "likes", "community", line=line + "") for block in blocks)
        return cls(table, frame.drop_nulls("line"), "headline" if titled else "post")

    def sample(self, most: int) -> Sequence[Post]:
        """Whole posts, evenly spread over the source."""
        table = self.table
        return PostsTable(table.rows, table.kept.gather(evenly_spread(range(len(table)), most))).posts()


def as_titles(frame: pl.DataFrame) -> Iterator[Post]:
    """Each line as a post's title, made as it is needed."""
    for block in frame.iter_slices(_ROWS_AT_ONCE):
        yield from posts_in(
            block.select(id=None, author=None, time="time", title="line", text=pl.lit(""), likes=None, community=None)
        )


def sampled(frame: pl.DataFrame, most: int) -> pl.DataFrame:
    """Seeded, and sorted first, so that a table's order does not matter."""
    return frame.sort(pl.struct(pl.all()).hash(0)).head(most)
