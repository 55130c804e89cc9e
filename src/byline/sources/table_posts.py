"""The posts in a table that no platform wrote."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

import polars as pl

from byline.errors import BylineError, listing
from byline.sources.audience import DAMAGED, FLAG_COLUMNS, flagged, other_contents
from byline.sources.columns import POST_COLUMNS, Names, places_of_fields, plain_name
from byline.sources.formulas import unescaped
from byline.sources.hints import FIELDS, Hints
from byline.sources.members import Member
from byline.sources.posts_table import SCHEMA, PostsTable
from byline.sources.table import Table
from byline.sources.times import times_of
from byline.sources.values import counts_of, filled, texts_of


class NotPostsError(BylineError):
    """The file is whole but holds something else, so in a folder it is passed over."""


def posts_of_table(table: Table, member: Member, hints: Hints) -> PostsTable:
    if not table.header:
        raise NotPostsError(f"{member.label} is empty. Give a file that has posts.")
    if contents := other_contents(table.header):
        raise NotPostsError(f"{member.label} holds {contents}, which are never read. Give your public posts.")
    table = _with_partitions(table, member.path)
    cells = cells_by_field(table, POST_COLUMNS, hints.columns, member.label)
    if "text" not in cells and "title" not in cells:
        raise NotPostsError(
            f"{member.label} has no text column (it has: {listing(name[:30] for name in table.header)}). "
            "Name the one that holds the posts with --column text=NAME, or call it 'text' in the first row."
        )
    reasons = _reasons(table)
    if "time" in cells:
        # A draft's date, which may be anything, must not stop the reading.
        time = (
            cells["time"] if reasons is None else pl.select(pl.when(reasons.is_null()).then(cells["time"])).to_series()
        )
        cells["time"] = times_of(time, member.label, hints.dates)
    if "likes" in cells:
        cells["likes"] = counts_of(cells["likes"])
    rows = pl.DataFrame(
        {name: column if name in ("time", "likes") else texts_of(column) for name, column in cells.items()}
    )
    rows = rows.select(
        pl.col(name) if name in cells else pl.lit(None, kind).alias(name) for name, kind in SCHEMA.items()
    )
    if table.kind in ("delimited", "workbook") and set(FIELDS) <= set(map(plain_name, table.header)):
        rows = unescaped(rows)
    posts = PostsTable.of(rows, reasons)
    posts.left_out[DAMAGED] += table.damaged
    return posts


def cells_by_field(table: Table, names: Names, chosen: Mapping[str, str], label: str) -> dict[str, pl.Series]:
    """Of two filled columns for one field, the more certain name wins."""
    cells = {}
    for field, places in places_of_fields(table.header, names, chosen, label).items():
        columns = [table.columns[place] for place in places]
        if len(columns) == 1:
            cells[field] = columns[0]
        elif columns:
            first, *others = (filled(pl.lit(texts_of(column))) for column in columns)
            if field == "time":
                # A clock under "Time" belongs to the day under "Date".
                is_clock = first.str.contains(r"(?i)^\d?\d:\d\d(?::\d\d)? ?(?:[ap]m)?$")
                day = pl.coalesce(others).str.replace(r" 00:00:00$", "")
                first = pl.when(is_clock).then(day + " " + first).otherwise(first)
            cells[field] = pl.select(pl.coalesce(first, *others)).to_series()
    return cells


def _with_partitions(table: Table, path: str) -> Table:
    """A partitioned data set keeps columns in its folders' names, as in author=ann/part-0.parquet."""
    parts = {name: value for name, value in re.findall(r"(\w+)=([^/]*)/", path) if name not in table.header}
    values = (None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for value in parts.values())
    added = [pl.repeat(value, len(table.columns[0]), dtype=pl.String, eager=True) for value in values]
    return Table([*table.header, *parts], table.columns + added, table.kind, table.damaged)


def _reasons(table: Table) -> pl.Series | None:
    """Why each row is left out, by the columns that mark privacy. None where no row is."""
    reasons = []
    for name, column in zip(map(plain_name, table.header), table.columns, strict=True):
        if name in FLAG_COLUMNS:
            values = texts_of(column)
            if why := {value: reason for value in values.drop_nulls().unique() if (reason := flagged(name, value))}:
                reasons.append(values.replace_strict(why, default=None, return_dtype=pl.String))
    return pl.select(pl.coalesce(reasons)).to_series() if reasons else None
