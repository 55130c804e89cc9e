"""Keeping a CSV cell from becoming a spreadsheet formula, in a way that can be undone."""

import polars as pl

# Apostrophes that are already there get one more, so that taking one off always gives the text back.
_RISKY = r"'*[\s\x00-\x1f]*[=+\-@＝＋－＠]"


def escaped(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col(pl.String).str.replace(f"^({_RISKY})", "'${1}"))


def unescaped(rows: pl.DataFrame) -> pl.DataFrame:
    # A comparison is far quicker than a pattern, and most columns have no apostrophe to take off.
    marked = rows.select(((pl.col(pl.String) >= "'") & (pl.col(pl.String) < "(")).any()).row(0, named=True)
    return rows.with_columns(pl.col(name).str.replace(f"^'({_RISKY})", "${1}") for name in marked if marked[name])
