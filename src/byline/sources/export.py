"""What a format's module provides, and how its entries become posts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import polars as pl

from byline.errors import BylineError
from byline.sources.audience import DAMAGED, EMPTY, REPEATED
from byline.sources.damage import damage_reported
from byline.sources.files import mended
from byline.sources.hints import Hints
from byline.sources.members import Member
from byline.sources.posts_table import SCHEMA, PostsTable
from byline.sources.times import times_of
from byline.sources.values import counts_of, text_of, texts

_BATCH = 50_000


class Entry(NamedTuple):
    """A post with its values as the platform spells them."""

    text: str | None
    title: Any = None
    time: Any = None
    author: Any = None
    likes: Any = None
    id: Any = None
    community: Any = None


# An entry, or the reason why one is left out.
Outcome = Entry | str


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Member], bool]  # By content, so that a file may have any name.
    read: Callable[[Member], Iterable[Outcome]]
    # Patterns for paths from an export's top: of its files of posts, and of others that give it away. Inside such an
    # export no other file is opened.
    posts_at: str | None = None
    signs: str | None = None
    foreign: str | None = None  # Folders in an export where another one is not the person's.
    if_missing: str = "Give the whole export."
    has_unique_ids: bool = False
    caveat: str = ""  # Said beside the count of posts.


def each[Record](records: Iterable[Record], convert: Callable[[Record], Outcome]) -> Iterator[Outcome]:
    """A record of the wrong shape costs only itself."""
    for record in records:
        try:
            outcome = convert(record)
        except AttributeError, LookupError, RecursionError, TypeError, ValueError:
            outcome = DAMAGED
        yield DAMAGED if isinstance(outcome, Entry) and isinstance(outcome.text, dict | list) else outcome


def posts_of_export(form: Format, members: Sequence[Member], label: str, hints: Hints) -> PostsTable:
    left_out: Counter[str] = Counter()
    entries = _entries(form, members, left_out)
    # In batches, since a dump's millions of entries take far less room as columns.
    batches = iter(lambda: list(islice(entries, _BATCH)), [])
    frames = [
        pl.DataFrame(dict(zip(Entry._fields, map(texts, zip(*batch, strict=True)), strict=True))) for batch in batches
    ]
    rows = pl.concat(frames) if frames else SCHEMA.to_frame()
    rows = rows.with_columns(
        time=times_of(rows["time"], label, hints.dates, strict=False), likes=counts_of(rows["likes"])
    )
    # Platforms and feeds do not tell names apart by letter case.
    rows = rows.with_columns(pl.col("author").first().over(pl.col("author").str.to_lowercase()))
    # Pages overlap, and files are appended to or saved twice.
    is_named = pl.col("id").is_not_null()
    again = ~pl.struct(pl.exclude("likes")).is_first_distinct() & (is_named | pl.col("time").is_not_null())
    if form.has_unique_ids:
        again |= is_named & ~pl.col("id").is_first_distinct()
    posts = PostsTable.of(rows.select(SCHEMA.names()), rows.select(pl.when(again).then(pl.lit(REPEATED))).to_series())
    posts.left_out += left_out
    return posts


def _entries(form: Format, members: Sequence[Member], left_out: Counter[str]) -> Iterator[Entry]:
    for member in members:
        with damage_reported(member.label, form.name):
            for outcome in form.read(member):
                if isinstance(outcome, str):
                    left_out[outcome] += 1
                    continue
                title, text = (
                    text_of(mended(part) if isinstance(part, str) else part) for part in (outcome.title, outcome.text)
                )
                if title or text:
                    yield outcome._replace(title=title, text=text)
                else:
                    left_out[EMPTY] += 1


def not_posts(member: Member, contents: str, main_file: str) -> BylineError:
    return BylineError(f"{member.label} holds {contents}, not your public posts. Give {main_file} or the whole export.")
