"""Posts held as columns, so that a million of them cost no Python objects until they are used."""

from collections import Counter, UserList
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, Self

import polars as pl

from byline.errors import BylineError
from byline.posts import Post, author_called
from byline.sources.audience import DELETED, EMPTY, REPOSTED, RETWEET, TOMBSTONES
from byline.sources.times import TIME
from byline.sources.titles import own_title
from byline.sources.values import filled

SCHEMA = pl.Schema(
    {
        "id": pl.String(),
        "author": pl.String(),
        "time": TIME,
        "title": pl.String(),
        "text": pl.String(),
        "likes": pl.Int64(),
        "community": pl.String(),
    }
)
# Only a text that sorts into one of these ranges can open with a space, a retweet or a tombstone. Comparing is many
# times quicker than matching.
_DOUBTFUL = (("", "!"), ("RT @", "RT A"), ("[", "\\"), ("\x85", "\xa1"), ("\u1680", "\u2060"), ("\u3000", "\u3001"))
_BLOCK = 2**14
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass
class PostsTable:
    """What was read from a source. Its texts are tidied only as they are used."""

    rows: pl.DataFrame  # In SCHEMA.
    kept: pl.Series  # The places of the rows that are posts. Copying those would take as long as reading the file.
    left_out: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, rows: pl.DataFrame, reasons: pl.Series | None = None) -> Self:
        """`reasons` says for each row why it is left out, if it is. What holds for every format is added here."""
        text = pl.col("text")
        doubtful = pl.any_horizontal(text.is_null(), *((text >= low) & (text < high) for low, high in _DOUBTFUL))
        marked = rows.with_columns(given=pl.lit(reasons, pl.String)).lazy().with_row_index("place")
        found = marked.filter(doubtful | pl.col("given").is_not_null()).select("place", _reason()).collect()
        places, why = found.get_columns()
        dropped = places.filter(why.is_not_null())
        kept = pl.repeat(True, rows.height, eager=True).scatter(dropped, False).arg_true()
        return cls(rows, kept, Counter({reason: count for reason, count in _counts(why).items() if reason}))

    @classmethod
    def of_posts(cls, posts: Iterable[Post]) -> Self:
        posts = list(posts)
        if not all(isinstance(post, Post) for post in posts):
            raise BylineError("Posts must be byline.Post objects. byline.read() makes them from a file.")
        return cls.of(
            pl.DataFrame({name: [getattr(post, name) for post in posts] for name in SCHEMA}, SCHEMA, strict=False)
        )

    @classmethod
    def joined(cls, tables: Sequence[PostsTable]) -> PostsTable:
        if len(tables) == 1:
            return tables[0]
        rows = pl.concat([SCHEMA.to_frame(), *(table.rows[table.kept] for table in tables)])
        return cls(rows, pl.int_range(rows.height, eager=True), sum((table.left_out for table in tables), Counter()))

    def __len__(self) -> int:
        return len(self.kept)

    def authors(self) -> dict[str, int]:
        return self.counts("author")

    def counts(self, field: str) -> dict[str, int]:
        return _counts(self._column(field))

    def counts_filled(self, field: str) -> int:
        return self._column(field).count()

    def _column(self, field: str) -> pl.Series:
        return self.rows.select(filled(pl.col(field).gather(self.kept))).to_series()

    def having(self, field: str, value: str) -> PostsTable:
        return PostsTable(self.rows, self.kept.filter(self._column(field).eq_missing(value)))

    def of_author(self, author: str | None) -> PostsTable:
        """The one that the user means or, for None, all."""
        return self if author is None else self.having("author", author_called(author, self.authors()))

    def signed(self, author: str) -> PostsTable:
        return PostsTable(self.rows.with_columns(author=pl.lit(author)), self.kept)

    def frame(self, start: int = 0, length: int | None = None) -> pl.DataFrame:
        """The posts as they are given out and stored."""
        return _tidied(self.rows[self.kept.slice(start, length)])

    def posts(self, author: str | None = None) -> Sequence[Post]:
        table = self.of_author(author)
        return posts_in(table.frame()) if len(table) <= _BLOCK else LazyPosts(table=table)


def _counts(values: pl.Series) -> dict[str, int]:
    present = values.drop_nulls()
    return dict(zip(present.unique(maintain_order=True), present.unique_counts(), strict=True))


def _reason() -> pl.Expr:
    text = filled(pl.col("text"))
    # A blank row is no post, and so is not counted among those left out.
    blank = pl.all_horizontal(filled(pl.col(pl.String)).is_null(), pl.col("time", "likes").is_null())
    return (
        pl.when(pl.col("given").is_not_null())
        .then("given")
        .when(blank)
        .then(pl.lit(""))
        .when(text.str.contains(RETWEET))
        .then(pl.lit(REPOSTED))
        .when(text.is_in(TOMBSTONES))
        .then(pl.lit(DELETED))
        .when(text.is_null() & filled(pl.col("title")).is_null())
        .then(pl.lit(EMPTY))
    )


def _tidied(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(filled(pl.col(pl.String).str.replace_all(r"\r\n?", "\n")))
    rows = rows.with_columns(pl.col("text").fill_null(""))

    def opening(column: str, characters: int) -> pl.Expr:
        return (
            pl.col(column)
            .str.head(characters)
            .str.replace_all(r"<[^<>]*>|&#?\w+;|[^a-zA-Z0-9]+", "")
            .str.to_lowercase()
        )

    # A quick test that every copied title passes, so that Python sees few of the others.
    titled = rows["title"].is_not_null().arg_true()
    alike = opening("text", 300).str.starts_with(opening("title", 300).str.head(8))
    places = titled.filter(rows[titled].select(alike).to_series())
    if places.is_empty():
        return rows
    titles, texts = zip(*(own_title(*pair) for pair in rows[places].select("title", "text").iter_rows()), strict=True)
    changed = {"title": titles, "text": texts}
    return rows.with_columns(
        rows[name].clone().scatter(places, pl.Series(new, dtype=pl.String)) for name, new in changed.items()
    )


def posts_in(frame: pl.DataFrame) -> list[Post]:
    columns = (column.to_list() for column in frame.with_columns(pl.col("time").dt.epoch("us")))
    return [
        Post(
            text,
            id=key,
            author=author,
            time=None if time is None else _EPOCH + timedelta(0, 0, time),
            title=title,
            likes=likes,
            community=community,
        )
        for key, author, time, title, text, likes, community in zip(*columns, strict=True)
    ]


class LazyPosts(UserList[Post]):
    """Stands in for a long list of posts. Each block of them is made when it is first used."""

    def __init__(self, posts: Iterable[Post] | None = None, *, table: PostsTable | None = None) -> None:
        self._table = table  # None once `data` holds every post, since the list may then change.
        self._blocks: dict[int, list[Post]] = {}
        if table is None:
            super().__init__(posts)

    @cached_property
    def data(self) -> list[Post]:  # type: ignore[override]
        posts = list(self)
        self._table, self._blocks = None, {}
        return posts

    def __len__(self) -> int:
        return len(self.data if self._table is None else self._table)

    def __iter__(self) -> Iterator[Post]:
        table = self._table
        if table is None:
            return iter(self.data)
        return (post for start in range(0, len(table), _BLOCK) for post in self._block(table, start))

    def __getitem__(self, index: Any) -> Any:
        if self._table is None:
            return self.data[index]
        places = range(len(self))[index]
        if isinstance(places, range):
            return [self[place] for place in places]
        return self._block(self._table, places - places % _BLOCK)[places % _BLOCK]

    def __copy__(self) -> list[Post]:  # type: ignore[override]
        return list(self)

    def _block(self, table: PostsTable, start: int) -> list[Post]:
        if start not in self._blocks:
            self._blocks[start] = posts_in(table.frame(start, _BLOCK))
        return self._blocks[start]
