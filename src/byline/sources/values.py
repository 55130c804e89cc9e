"""Cells as text and counts, however they are spelled."""

import math
import re
from collections.abc import Iterable
from typing import Any

import polars as pl

NUMBER = r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?"
# Spelled out, since Python and polars differ on what a space is.
_SPACE = "".join(filter(str.isspace, map(chr, range(0x3001))))
NAMING_KEYS = ("username", "screen_name", "handle", "name", "rendered", "id")
_COUNT = re.compile(r"([-+]?\d+(?:[.,]\d+)*)([km千万亿w]?)\+?(?:likes?|points?)?", re.IGNORECASE)
_SPACING = re.compile(r"[\s'’]")
_GROUPED = re.compile(r"[-+]?\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}")
_MULTIPLES = {"": 1, "k": 10**3, "千": 10**3, "万": 10**4, "w": 10**4, "m": 10**6, "亿": 10**8}


def text_of(value: Any) -> str | None:
    """A cell as text. Of a nested object, such as an author, the member that names it."""
    if isinstance(value, dict):
        value = next(filter(None, map(value.get, NAMING_KEYS)), None)
    if isinstance(value, str):
        # Half an emoji, left where a text was cut, cannot be stored or printed.
        return (value if value.isascii() else value.encode(errors="ignore").decode()).strip() or None
    if value is None or isinstance(value, dict | list) or (isinstance(value, float) and math.isnan(value)):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def texts(values: Iterable[Any]) -> pl.Series:
    return pl.Series([text_of(value) for value in values], dtype=pl.String)


def texts_of(column: pl.Series) -> pl.Series:
    """A column of any type as text."""
    if column.dtype.is_nested() or column.dtype.is_float():
        return texts(column.to_list())
    return column.cast(pl.String)


def filled(text: pl.Expr) -> pl.Expr:
    """The text without the space around it, or null where there is no more."""
    stripped = text.str.strip_chars(_SPACE)
    return pl.when(stripped != "").then(stripped)


def counts_of(column: pl.Series) -> pl.Series:
    if column.dtype.is_numeric():
        return (column.round() if column.dtype.is_float() else column).cast(pl.Int64, strict=False)
    column = texts_of(column)
    counts = column.cast(pl.Int64, strict=False)
    if counts.null_count() == column.null_count():
        return counts
    spelled = {text: count_of(text) for text in column.filter(counts.is_null()).drop_nulls().unique()}
    return counts.fill_null(column.replace_strict(spelled, default=None, return_dtype=pl.Int64))


def count_of(value: Any) -> int | None:
    """A count such as 1204, "1,204" or "1.2k". Anything else is an unknown count."""
    if isinstance(value, int | float):
        return round(value) if abs(value) < 2**63 else None
    text = _SPACING.sub("", str(value))
    if "e" in text.lower() and re.fullmatch(NUMBER, text):
        return count_of(float(text.replace(",", ".")))
    match = _COUNT.fullmatch(text)
    if not match:
        return None
    number, suffix = match.groups()
    if not suffix and _GROUPED.fullmatch(number):
        return count_of(float(re.sub(r"[.,]", "", number)))
    whole, _, fraction = number.replace(",", ".").rpartition(".")
    return count_of(float(f"{whole.replace('.', '')}.{fraction}" if whole else fraction) * _MULTIPLES[suffix.lower()])
