"""Q1 and Q2: how like each earlier season the recent lines are, and how that goes with likes."""

from datetime import timedelta
from math import hypot

import numpy as np
import polars as pl

from byline.insights import Similarity
from byline.insights.findings import Analysis, Bar, extremes
from byline.insights.lines import Lines, sampled
from byline.insights.similarity import MEASURES, Comparer
from byline.model.runtime import Floats

_SEASONS, _SEASON, _RECENT = 5, timedelta(days=90), timedelta(days=10)
_OF_A_SEASON, _MOST_RECENT, _ENOUGH_RECENT = 500, 5_000, 300
_LEAST = 10


def season_analyses(lines: Lines, kind: Similarity) -> tuple[Analysis, Analysis]:
    nouns = f"{lines.noun}s"
    questions = f"Do {nouns} follow trends?", "Does following a trend go with more likes?"

    def unsupported(reason: str) -> tuple[Analysis, Analysis]:
        return Analysis(question=questions[0], sentence=reason), Analysis(question=questions[1], sentence=reason)

    dated = lines.frame.drop_nulls("time")
    if dated.is_empty():
        return unsupported(f"These {nouns} have no dates, so they cannot be put in seasons.")
    times = dated["time"].sort(descending=True)
    # The paper's ten days, widened up to a season where they hold few lines.
    start = max(min(times[0] - _RECENT, times[min(_ENOUGH_RECENT, len(times)) - 1]), times[0] - _SEASON)
    recent = sampled(dated.filter(pl.col("time") >= start), _MOST_RECENT)
    seasons = {
        f"{90 * back} to {90 * (back + 1)} days before": sampled(
            dated.filter(pl.col("time").is_between(start - (back + 1) * _SEASON, start - back * _SEASON, "left")),
            _OF_A_SEASON,
        )
        for back in range(_SEASONS)
    }
    filled = {label: own for label, own in seasons.items() if len(own) >= _LEAST}
    if len(recent) < _LEAST or len(filled) < 2:
        return unsupported(
            f"There are too few dated {nouns}: this needs {_LEAST} recent ones, and {_LEAST} in each of two of the "
            "five seasons of 90 days before them."
        )
    comparer = Comparer(pl.concat([recent, *filled.values()])["line"].to_list(), kind)
    ends = np.cumsum([len(recent), *map(len, filled.values())])
    grids = {
        label: comparer.grid(np.arange(ends[0]), np.arange(ends[place], ends[place + 1]))
        for place, label in enumerate(filled)
    }
    bars = [
        _mean_of(label, grids[label]) if label in grids else Bar(label=label, size=len(own))
        for label, own in seasons.items()
    ]
    about = f"The {len(recent):,} recent {nouns} run from {start:%Y-%m-%d} to {times[0]:%Y-%m-%d}."
    likeness = Analysis(
        question=questions[0],
        sentence=f"{_likeness_sentence([bar for bar in bars if bar.value is not None], nouns)} {about}",
        measure=MEASURES[kind],
        counted=nouns.removesuffix("s"),
        bars=bars,
    )
    return likeness, _likes(questions[1], recent, grids, nouns)


def _mean_of(label: str, grid: Floats) -> Bar:
    """Pairs share their lines, so the error comes from the two samples of lines and not from the number of pairs."""
    rows, columns = (Bar.of(label, grid.mean(axis)) for axis in (1, 0))
    return Bar(label=label, size=columns.size, value=columns.value, error=hypot(rows.error or 0, columns.error or 0))


def _likeness_sentence(bars: list[Bar], nouns: str) -> str:
    if not (ends := extremes(bars)):
        return f"Recent {nouns} are about as like one earlier season as another: the differences could be chance."
    return f"Recent {nouns} are most like those from {ends[0].label} them, and least like those from {ends[1].label}."


def _likes(question: str, recent: pl.DataFrame, grids: dict[str, Floats], nouns: str) -> Analysis:
    likeness = np.stack([grid.mean(1) for grid in grids.values()])
    likes = recent["likes"].to_numpy().astype(float)
    # A line that is as like one season as all others belongs to none.
    known = ~np.isnan(likes) & (np.ptp(likeness, axis=0) > 0)
    bars = [Bar.of(label, likes[known & (likeness.argmax(0) == place)]) for place, label in enumerate(grids)]
    if len(sound := [bar for bar in bars if bar.size >= _LEAST]) < 2:
        lack = "Too few recent {} have likes" if known.any() else "The recent {} have no likes"
        return Analysis(question=question, sentence=f"{lack.format(nouns)}, so seasons cannot be compared by them.")
    sentence = "Likes are about the same whichever season a recent post is closest to: the differences could be chance."
    if ends := extremes(sound):
        sentence = (
            f"Posts closest to the season {ends[0].label} have the most likes, and those closest to "
            f"{ends[1].label} the fewest. This is an association, and shows no cause."
        )
    if recent["community"].n_unique() > 1:
        sentence += " Several communities are mixed here, and their usual likes may differ."
    return Analysis(
        question=question,
        sentence=sentence,
        measure="Mean likes, by the closest season",
        counted=nouns.removesuffix("s"),
        bars=bars,
    )
