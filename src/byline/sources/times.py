"""A column of times, however they are spelled."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal

import polars as pl

from byline.errors import BylineError
from byline.posts import to_utc
from byline.sources.audience import is_no, is_yes
from byline.sources.hints import DateOrder
from byline.sources.values import NUMBER, filled, texts_of

log = logging.getLogger(__name__)

TIME = pl.Datetime("us", "UTC")

_NO_VALUE = {"-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n", "unknown"}
_DAY_AND_MONTH = r"^(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(?:\d{4}|\d{2})(?:\D|$)"
_ZONE_HOURS = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "CDT": -5, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_SPREADSHEET_DAYS_BEFORE_1970 = 25_569
_EARLIEST, _LATEST = datetime(1000, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)
_PROBED = 20
_MOST_TRIED_IN_VAIN = 1000

# The common spellings, which polars parses a hundred times faster than dateutil parses the rest.
_CLOCKS = (" %H:%M:%S", " %H:%M", "", " %I:%M:%S %p", " %I:%M %p")
_PLAIN_PATTERNS = (
    *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S+00:00"),
    *("%Y-%m-%dT%H:%M:%S%.3fZ", "%Y-%m-%dT%H:%M:%S%.6f", "%Y-%m-%dT%H:%M:%S%.6fZ", "%Y-%m-%dT%H:%M:%S%.6f+0000"),
    *("%Y-%m-%dT%H:%M:%S%.f%#z", "%Y-%m-%d %H:%M:%S%.f%#z", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M:%S UTC"),
    *("%Y-%m-%d %H:%M", "%a %b %d %H:%M:%S %z %Y", "%a, %d %b %Y %H:%M:%S %z"),
    *(day + clock for day in ("%Y/%m/%d", "%d %B %Y", "%B %d, %Y") for clock in _CLOCKS[:3]),
)


def times_of(column: pl.Series, label: str, order: DateOrder | None = None, *, strict: bool = True) -> pl.Series:
    """A whole column, since one date such as 31/01/2026 settles how all the others are read.

    A value that is no date is an unknown time. Where most are none, a `strict` call takes it for the wrong column.
    """
    if column.dtype in (pl.Datetime, pl.Date):
        return _plausible(column.cast(TIME))
    if column.dtype.is_integer():
        times = _of_numbers(column.cast(pl.Float64))
        if times.null_count() == column.null_count():
            return times
    column = texts_of(column)
    times = _by_patterns(column, iter(_PLAIN_PATTERNS))
    if times.null_count() > column.null_count():
        places = (times.is_null() & column.is_not_null()).arg_true()
        rest = pl.select(filled(pl.lit(column.gather(places)))).to_series()
        read_already = len(times) - times.null_count()
        times.scatter(places, _of_other_spellings(rest, label, order, read_already if strict else None))
    return times


def _plausible(times: pl.Series) -> pl.Series:
    is_plausible = times.is_between(_EARLIEST, _LATEST)
    return times if is_plausible.all() else pl.select(pl.when(is_plausible).then(times)).to_series()


def _by_patterns(column: pl.Series, patterns: Iterator[str]) -> pl.Series:
    def parsed(values: pl.Series, pattern: str) -> pl.Series:
        time = pl.first().str.to_datetime(pattern, time_unit="us", strict=False, cache=False).cast(TIME)
        # The streaming engine shares one column among the cores.
        engine: Literal["streaming", "in-memory"] = "streaming" if len(values) > 100_000 else "in-memory"
        return _plausible(values.to_frame().lazy().select(time).collect(engine=engine).to_series())

    times, unread = pl.repeat(None, len(column), dtype=TIME, eager=True), column
    for pattern in patterns:
        if unread.null_count() == len(unread):
            break
        probe = (unread.drop_nulls() if unread.has_nulls() else unread).head(_PROBED)
        if parsed(probe, pattern).null_count() < len(probe):
            times = parsed(unread, pattern) if unread is column else times.fill_null(parsed(unread, pattern))
            if times.null_count() == column.null_count():
                break
            unread = pl.select(pl.when(times.is_null()).then(column)).to_series()
    return times


def _of_other_spellings(column: pl.Series, label: str, order: DateOrder | None, read_already: int | None) -> pl.Series:
    day_first = _day_comes_first(column, label, order)
    days = (
        f"%d{mark}%m{mark}{year}" if day_first else f"%m{mark}%d{mark}{year}" for year in ("%Y", "%y") for mark in "/.-"
    )
    numbers = pl.select(pl.when(column.str.contains(f"^{NUMBER}$")).then(column.str.replace(",", "."))).to_series()
    times = _of_numbers(numbers.cast(pl.Float64, strict=False))
    unread = pl.select(pl.when(times.is_null()).then(column)).to_series()
    if unread.str.contains(_DAY_AND_MONTH).any():
        times = times.fill_null(_by_patterns(unread, (day + clock for day in days for clock in _CLOCKS)))
    known: dict[str, datetime | None] = {}
    failed: list[str] = []
    for text in column.filter(times.is_null()).drop_nulls().unique(maintain_order=True):
        try:
            known[text] = time_of(text, day_first)
        except ValueError:
            failed.append(text)
            if len(failed) > _MOST_TRIED_IN_VAIN + len(known):
                break
    times = times.fill_null(_plausible(column.replace_strict(known, default=None, return_dtype=TIME)))
    if failed:
        lost = int((column.is_not_null() & times.is_null() & ~column.is_in(list(known))).sum())
        _report(failed[0][:60], lost, label, fatal=read_already is not None and lost > read_already + times.count())
    return times


def _report(example: str, count: int, label: str, *, fatal: bool) -> None:
    if fatal:
        raise BylineError(
            f"{label} has the time {example!r}, which is not a whole date. Write it as 2026-03-31 or "
            "2026-03-31T14:00:00Z, name another column with --column time=NAME, or read no times with --column time=."
        )
    log.warning("%s: %s of the times, such as %r, cannot be read. Those posts are kept undated.", label, count, example)


def _day_comes_first(column: pl.Series, label: str, order: DateOrder | None) -> bool:
    days = column.str.head(13).str.replace(r" \d?\d:.*", "").unique(maintain_order=True)
    matches = [
        match for day in days.filter(days.str.contains(_DAY_AND_MONTH)) if (match := re.match(_DAY_AND_MONTH, day))
    ]
    day_first = any(12 < int(match[1]) <= 31 and int(match[3]) <= 12 for match in matches)
    month_first = any(12 < int(match[3]) <= 31 and int(match[1]) <= 12 for match in matches)
    if day_first != month_first:
        return day_first
    if order:
        return order == "day-first"
    unsettled = [
        match for match in matches if int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12
    ]
    # No country that puts the month first writes dates with dots.
    if unsettled and (month_first or any(match[2] != "." for match in unsettled)):
        raise BylineError(
            f"{label} has dates such as {unsettled[0][0].strip()}, where the day and the month cannot be told apart. "
            "Say which comes first, with --dates day-first or --dates month-first."
        )
    return True


def _of_numbers(numbers: pl.Series) -> pl.Series:
    """A spreadsheet's day numbers, or Unix times in seconds or in a smaller unit."""
    number = pl.lit(numbers)
    day = ((number - _SPREADSHEET_DAYS_BEFORE_1970) * 86_400).round() * 10**6
    microseconds: Any = pl.when(number.is_between(20_000, 80_000)).then(day)
    for power in (0, 3, 6, 9):
        unit = number.is_between(1e8 * 10**power, 1e11 * 10**power, closed="left")
        microseconds = microseconds.when(unit).then(number * 10.0 ** (6 - power))
    # Fourteen digits that open with a year are a date and a clock run together.
    run_together = number.is_between(1.99e13, 2.1e13)
    return pl.select(pl.when(~run_together).then(microseconds).round().cast(pl.Int64).cast(TIME)).to_series()


def time_of(text: str, day_first: bool = False) -> datetime | None:
    """Raises ValueError for text that is no whole date."""
    # A column called "published" holds a time in some tables, and a yes or a no in others.
    if text.casefold() in _NO_VALUE or text.startswith("0000-00-00") or is_yes(text) or is_no(text):
        return None
    if re.fullmatch(NUMBER, text) and len(text) not in (8, 14):
        raise ValueError(text)
    with suppress(ValueError, OverflowError):
        return to_utc(datetime.fromisoformat(re.sub(r"^(\d{8})(\d{6})$", r"\1T\2", text)))
    try:
        return _written_time(text, day_first)
    except ArithmeticError, Warning:
        raise ValueError(text) from None


def _written_time(text: str, day_first: bool) -> datetime:
    from dateutil import parser

    text = re.sub(r"(\d+)年(\d+)月(\d+)日", r"\1-\2-\3 ", text[:100])
    # dateutil takes GMT+2 as POSIX does, for two hours behind. People and JavaScript mean ahead.
    text = re.sub(r"(?:GMT|UTC) ?([+-]\d[\d:]*)(?: \(.*\))?", r" \1", text)
    options: dict[str, Any] = {
        "dayfirst": day_first and bool(re.match(_DAY_AND_MONTH, text)),
        "tzinfos": {name: hours * 3600 for name, hours in _ZONE_HOURS.items()},
    }
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        # dateutil fills what is missing from a default, so two defaults disagree on a partial date.
        first, second = (parser.parse(text, default=datetime(2000 + n, 1 + n, 1), **options) for n in (0, 4))
    if first != second:
        raise ValueError(text)
    return to_utc(first)
