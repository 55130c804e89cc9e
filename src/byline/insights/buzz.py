"""The buzzwords that headlines would be given, and how each has fared over time."""

from datetime import UTC, datetime
from math import ceil

import polars as pl

from byline.errors import counted
from byline.headlines.buzzwords import Buzzwords
from byline.headlines.settings import HeadlineSettings
from byline.insights.findings import Buzzword, TrendFindings
from byline.insights.lines import Lines, as_titles

_SETTINGS = HeadlineSettings()
_STEPS_BEFORE, _PERIODS = 26, 12
_RISE = 2.0


def trends_in(lines: Lines, at: datetime | None, *, by_community: bool = False) -> TrendFindings:
    nouns, frame = f"{lines.noun}s", lines.frame
    is_dated = at is not None or frame["time"].is_not_null().any()
    if is_dated:
        frame = frame.filter(pl.col("time") < at) if at else frame.drop_nulls("time")
    else:
        frame = frame.with_columns(time=pl.lit(datetime(2000, 1, 1, tzinfo=UTC)))
    index = Buzzwords(as_titles(frame), _SETTINGS)
    groups = frame.drop_nulls("community").partition_by("community", as_dict=True) if by_community else {}
    found = TrendFindings(
        until=frame.select(pl.max("time")).item() if is_dated else None,
        buzzwords=index.at(at),
        communities={
            str(name): (index if len(own) == len(frame) else Buzzwords(as_titles(own), _SETTINGS)).at(at)
            for (name,), own in groups.items()
        },
        sentence=f"No word recurs in the recent {nouns}, so there are no buzzwords.",
    )
    if not found.buzzwords:
        return found
    if not is_dated:
        commonest = ", ".join(found.buzzwords)
        found.sentence = f"These {nouns} have no dates, so no word can be seen to rise. The commonest: {commonest}."
        return found
    start, stop = index.recent_steps(at)
    stop = min(stop, index.recent_steps(None)[1])
    width = max(stop - start, ceil((_STEPS_BEFORE + stop - start) / _PERIODS))
    edges = [edge for edge in range(stop - _PERIODS * width, stop, width) if index.uses("", -(10**9), edge + width)[1]]
    found.periods = [index.start_of(edge).date() for edge in edges]
    for word in found.buzzwords:
        now, before = _share(index, word, start, stop) or 0.0, _share(index, word, start - _STEPS_BEFORE, start)
        over_time = [_share(index, word, edge, edge + width) for edge in edges]
        group = found.rising if before is not None and now >= _RISE * before else found.steady
        group.append(Buzzword(word=word, share=now, share_before=before, over_time=over_time))
    for group in (found.rising, found.steady):
        group.sort(key=lambda each: -each.share)
    rising = f"A rising word is at least twice as common there as in the {_STEPS_BEFORE} weeks before."
    if not index.uses("", start - _STEPS_BEFORE, start)[1]:
        rising = f"There are none in the {_STEPS_BEFORE} weeks before, so no word can be seen to rise."
    recent = counted(index.uses("", start, stop)[1], lines.noun)
    found.sentence = f"The buzzwords of the {recent} since {index.start_of(start):%Y-%m-%d}. {rising}"
    return found


def _share(index: Buzzwords, word: str, start: int, stop: int) -> float | None:
    uses, lines = index.uses(word, start, stop)
    return uses / lines if lines else None
