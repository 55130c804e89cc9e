"""Cells as text, times and counts, however they are spelled."""

import math
import warnings
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

import regex
from dateutil import parser

from byline.errors import BylineError
from byline.posts import to_utc

_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n", "unknown"}
_NUMBER = regex.compile(r"\d+(?:\.\d+)?(?:e\+?\d+)?", regex.IGNORECASE)
_DAY_AND_MONTH = regex.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
_COUNT = regex.compile(r"(-?\d+(?:[.,]\d+)*)([km千万w]?)\+?", regex.IGNORECASE)
_SPACING = regex.compile(r"[\s'’]")
_GROUPED = regex.compile(r"-?\d{1,3}(?:[.,]\d{3})+")
_MULTIPLES = {"": 1, "k": 10**3, "千": 10**3, "万": 10**4, "w": 10**4, "m": 10**6}
_ZONE_HOURS = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "CDT": -5, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)


def is_blank(value: Any) -> bool:
    return (
        value is None
        or (isinstance(value, float) and math.isnan(value))
        or (isinstance(value, str) and not value.strip())
    )


def text_of(value: Any) -> str | None:
    """A cell as text. Of a nested object, such as an author, the member that names it."""
    if isinstance(value, dict):
        value = next(
            filter(None, map(value.get, ("username", "screen_name", "handle", "name", "rendered", "id"))), None
        )
    if is_blank(value) or isinstance(value, dict | list):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def count_of(value: Any) -> int | None:
    """A count such as 1204, "1,204" or "1.2k". Anything else is an unknown count."""
    if isinstance(value, int | float):
        return round(value) if math.isfinite(value) else None
    text = _SPACING.sub("", str(value))
    if "e" in text.lower() and _NUMBER.fullmatch(text):
        return count_of(float(text))
    match = _COUNT.fullmatch(text)
    if not match:
        return None
    number, suffix = match.groups()
    if not suffix and _GROUPED.fullmatch(number):
        return int(regex.sub(r"[.,]", "", number))
    whole, _, fraction = number.replace(",", ".").rpartition(".")
    return round(float(f"{whole.replace('.', '')}.{fraction}" if whole else fraction) * _MULTIPLES[suffix.lower()])


def times_of(values: Sequence[Any], source: str) -> list[datetime | None]:
    """A whole column, since one date such as 31/01/2026 settles how all the others are read."""
    day_first = _day_comes_first(values, source)
    times: list[datetime | None] = []
    for value in values:
        try:
            times.append(_time_of(value, day_first))
        except (ValueError, OverflowError, OSError, parser.UnknownTimezoneWarning):
            raise BylineError(
                f"{source} has the time {str(value)[:60]!r}, which is not a whole date. "
                "Write it as 2026-03-31 or 2026-03-31T14:00:00Z, or leave the cell empty."
            ) from None
    return times


def _day_comes_first(values: Sequence[Any], source: str) -> bool:
    matches = [match for value in values if isinstance(value, str) and (match := _DAY_AND_MONTH.match(value.strip()))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    unsettled = next((match[0] for match in matches if int(match[1]) != int(match[3])), None)
    if unsettled and day_first == month_first:
        raise BylineError(
            f"{source} has dates such as {unsettled}, where the day and the month cannot be told apart. "
            "Write them year first, as in 2026-03-31."
        )
    return day_first


def _time_of(value: Any, day_first: bool) -> datetime | None:
    if isinstance(value, date):
        return to_utc(value)
    text = str(value).strip()
    if text.casefold() in _NO_VALUE:
        return None
    try:
        # Eight digits are a date, but fromisoformat would also take a longer number for one.
        if len(text) == 8 or not _NUMBER.fullmatch(text):
            return to_utc(datetime.fromisoformat(text))
    except ValueError:
        pass
    if _NUMBER.fullmatch(text):
        return _time_of_number(float(text))
    text = regex.sub(r"(\d+)年(\d+)月(\d+)日", r"\1-\2-\3 ", text)
    options: dict[str, Any] = {
        "dayfirst": day_first and bool(_DAY_AND_MONTH.match(text)),
        "tzinfos": {name: hours * 3600 for name, hours in _ZONE_HOURS.items()},
    }
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        # dateutil fills what is missing from a default, so two defaults disagree on a partial date.
        first, second = (parser.parse(text, default=datetime(2000 + n, 1 + n, 1), **options) for n in (0, 4))
    if first != second:
        raise ValueError(text)
    return to_utc(first)


def _time_of_number(number: float) -> datetime:
    """A spreadsheet's day number, or Unix time in seconds or in a smaller unit."""
    if 20_000 < number < 80_000:
        return _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(number * 86_400))
    if not 10**8 <= number < 10**20:
        raise ValueError(number)
    while number >= 10**11:
        number /= 1000
    return datetime.fromtimestamp(number, UTC)
