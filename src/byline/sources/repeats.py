"""Merging sources, without the posts that are there twice."""

from collections.abc import Sequence

import polars as pl

from byline.sources.posts_table import PostsTable

# A shorter id may be a row number, and one with "E+" was rounded by a spreadsheet.
_PLATFORM_ID = pl.col("id").str.contains(r"^\S{12,}$") & ~pl.col("id").str.contains(r"(?i)e\+\d+$")


def merged(tables: Sequence[PostsTable]) -> pl.DataFrame:
    """The first of each repeat is kept. The same words at another time, or from another author, are another post."""
    # Where one source uses an id twice, it cannot tell which post another source means by it.
    rows = pl.concat(table.frame().with_columns(named=_PLATFORM_ID & pl.col("id").is_unique()) for table in tables)
    words = pl.concat_str("title", "text", ignore_nulls=True).str.replace_all(r"\s+", "")
    # To the minute, since a spreadsheet drops the seconds.
    rows = rows.with_columns(words=words.hash(), minute=pl.col("time").dt.truncate("1m"))
    # An undated copy is the same post as the first dated one.
    rows = rows.with_columns(pl.col("minute").fill_null(pl.col("minute").min().over("author", "words")))
    rows = _one_for_each(rows, pl.lit(True), "author", "words", "minute")
    # Edited between two exports, or read once with its author's name and once without.
    rows = _one_for_each(rows, pl.col("named") & pl.col("time").is_not_null(), "id", "author", "minute")
    return _one_for_each(rows, pl.col("named"), "id", "words", "minute").drop("named", "words", "minute")


def _one_for_each(rows: pl.DataFrame, applies: pl.Expr, *keys: str) -> pl.DataFrame:
    """One row for each value of `keys`, with what only a later one knows, such as the likes, filled in."""
    numbered = rows.with_row_index()
    repeated = numbered.filter(applies).filter(pl.struct(keys).is_duplicated())
    if repeated.is_empty():
        return rows
    known = pl.exclude("title", "text", *keys).drop_nulls().first()
    firsts = repeated.group_by(keys).agg(known, pl.first("title", "text")).select(numbered.columns)
    return (
        pl.concat([numbered.join(repeated.select("index"), on="index", how="anti"), firsts]).sort("index").drop("index")
    )
