"""The name of a series that opens or closes an author's headlines, and its next episode number."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import regex

_OPENING = regex.compile(
    r"[\[(【][^\])】]{1,40}[\])】]:?\s*"
    r"|.{1,50}?(?:: |[：｜丨]\s*|\s?[|·•»→]\s?| [–—-]{1,2} | //? |(?<=\d)[.)] |—|--)"
    r"|#\d+ |\p{Lu}{2,5} (?=.*\p{Ll})|\D{3,40}\d+$"
)
_CLOSING = regex.compile(r"(?r)(?: [|·•–—-] .{2,40}?| [\[(][^\])]{2,40}[\])]| #\w+)$")
_NUMBER = regex.compile(r"\d{1,9}")
_NUMBERING = regex.compile(r"(?i),?\s*(?:#|\b(?:no|ep|episode|part|issue|vol|week|day)\b\.?\s*)?\d[\d./-]*")
DATE_WORD = regex.compile(
    r"(?i)\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
_MOST_STEP = 3


def series_name(headline: str, *, closing: bool) -> str:
    """What could be a series' name at one end of `headline`, with the mark that sets it off."""
    found = _CLOSING.search(headline) if closing else _OPENING.match(headline)
    return found[0] if found else ""


def pattern(name: str) -> str:
    """What the names of one series have in common."""
    return regex.sub(r"[^\p{L}0]+", "", _NUMBER.sub("0", name.lower()))


def commonest_series(headlines: Sequence[str], *, closing: bool) -> list[str]:
    """The names of the series that most of `headlines` are in, in their order."""
    series: dict[str, list[str]] = defaultdict(list)
    for headline in headlines:
        if key := pattern(name := series_name(headline, closing=closing)):
            series[key].append(name)
    return max(series.values(), key=len, default=[])


def next_name(names: Sequence[str], draft: str) -> str:
    """The name for a new post, given those so far, newest first. A number that cannot be known is left out."""
    newest = names[0]
    columns = list(zip(*(map(int, _NUMBER.findall(name)) for name in names), strict=False))
    varying = [place for place, column in enumerate(columns) if len(set(column)) > 1]
    if not varying:
        return newest
    if len(varying) == 1:
        used, spot = sorted(set(columns[varying[0]])), list(_NUMBER.finditer(newest))[varying[0]]
        number = _stated(newest[: spot.start()], draft, used)
        if number is None and median(later - earlier for earlier, later in pairwise(used)) <= _MOST_STEP:
            number = used[-1] + 1
        if number is not None:
            width = len(spot[0]) if spot[0].startswith("0") else 0
            return f"{newest[: spot.start()]}{number:0{width}}{newest[spot.end() :]}"
    unnumbered = _NUMBERING.sub("", newest)
    return unnumbered if any(map(str.isalpha, unnumbered)) and not DATE_WORD.search(unnumbered) else ""


def _stated(before: str, draft: str, used: Sequence[int]) -> int | None:
    """A new number that the draft gives after the same word, as in "day 41"."""
    label = regex.findall(r"\p{L}+", before)[-1:]
    stated = regex.findall(rf"(?i)\b{label[0]}\.? #?(\d{{1,9}})\b", draft) if label else []
    return next((int(number) for number in stated if int(number) > used[-1]), None)
