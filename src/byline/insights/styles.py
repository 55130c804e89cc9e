"""Q3 and Q4: how alike an author's own lines are, and how that goes with likes."""

from itertools import pairwise

import numpy as np
import polars as pl

from byline.insights import Similarity
from byline.insights.findings import Analysis, Bar, extremes
from byline.insights.lines import Lines, sampled
from byline.insights.similarity import MEASURES, Comparer

LEAST_LINES = 5
_LINES_OF_AN_AUTHOR, _MOST_AUTHORS, _PARTNERS = 30, 5_000, 5
_BANDS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_LEAST_AUTHORS_IN_A_BAND = 5


def style_index(frame: pl.DataFrame, kind: Similarity) -> float | None:
    """The Personal Style Index of one author's lines."""
    return _styles(frame.with_columns(author=pl.lit("")), kind)["own"].first()  # type: ignore[return-value]


def author_styles(lines: Lines, kind: Similarity) -> pl.DataFrame:
    return _styles(lines.frame.drop_nulls("author"), kind)


def _styles(frame: pl.DataFrame, kind: Similarity) -> pl.DataFrame:
    """For each author of enough lines: their mean similarity to each other and to others', and the popularity index."""
    popularity = pl.col("likes").clip(0).log1p().mean()
    authors = frame.group_by("author").agg(count=pl.len(), popularity=popularity).filter(pl.col("count") >= LEAST_LINES)
    authors = authors.sort(pl.col("author").hash(0)).head(_MOST_AUTHORS).sort("author")
    own = sampled(frame.join(authors, "author", "semi"), len(frame)).group_by("author").head(_LINES_OF_AN_AUTHOR)
    own = own.sort("author", maintain_order=True)
    sizes = own["author"].unique_counts().to_numpy().astype(int)
    if not len(sizes):
        return authors.with_columns(own=None, others=None)
    comparer, starts = Comparer(own["line"].to_list(), kind), np.cumsum(sizes) - sizes
    first, second = np.hstack(
        [start + np.array(np.triu_indices(size, 1)) for start, size in zip(starts, sizes, strict=True)]
    )
    owners = np.arange(len(sizes)).repeat(sizes)
    within = np.bincount(owners[first], comparer.pairs(first, second)) / np.bincount(owners[first])
    if len(sizes) == 1:
        return authors.with_columns(own=within, others=None)
    random, first = np.random.default_rng(0), np.arange(len(owners)).repeat(_PARTNERS)
    partners = (owners[first] + random.integers(1, len(sizes), len(first))) % len(sizes)
    between = comparer.pairs(first, starts[partners] + random.integers(sizes[partners]))
    return authors.with_columns(own=within, others=np.bincount(owners[first], between) / np.bincount(owners[first]))


def style_analyses(styles: pl.DataFrame, nouns: str, kind: Similarity) -> tuple[Analysis, Analysis]:
    questions = "Do authors have a style of their own?", "Does a strong style go with more likes?"
    if len(styles) < 2:
        found = "Only one author has" if len(styles) else "No named author has"
        reason = f"{found} {LEAST_LINES} {nouns} or more, so authors cannot be compared."
        return Analysis(question=questions[0], sentence=reason), Analysis(question=questions[1], sentence=reason)
    # Authors are the independent units, so the errors are taken over them.
    own, others = (
        Bar.of("The same author", styles["own"].to_numpy()),
        Bar.of("Different authors", styles["others"].to_numpy()),
    )
    sentence = f"Two {nouns} by one author are no more alike than two by different authors, as far as chance allows."
    if own.differs_from(others) and (own.value or 0) > (others.value or 0):
        times = f"{(own.value or 0) / others.value:.1f} times as alike as" if others.value else "more alike than"
        sentence = (
            f"Two {nouns} by one author are {times} two by different authors. Shared subjects count as well as wording."
        )
    alike = Analysis(
        question=questions[0], sentence=sentence, measure=MEASURES[kind], counted="author", bars=[own, others]
    )
    return alike, _likes(questions[1], styles.drop_nulls("popularity"), nouns)


def _likes(question: str, styles: pl.DataFrame, nouns: str) -> Analysis:
    if styles.is_empty():
        return Analysis(
            question=question, sentence=f"These {nouns} have no likes, so styles cannot be compared by them."
        )
    bands = np.digitize(styles["own"].to_numpy(), _BANDS[1:-1])
    bars = [
        Bar.of(f"Style index {low} to {high}", styles["popularity"].to_numpy()[bands == place])
        for place, (low, high) in enumerate(pairwise(_BANDS))
    ]
    if len(sound := [bar for bar in bars if bar.size >= _LEAST_AUTHORS_IN_A_BAND]) < 2:
        sizes = ", ".join(f"{bar.size:,}" for bar in bars)
        return Analysis(
            question=question,
            sentence=f"This needs {_LEAST_AUTHORS_IN_A_BAND} authors with likes in each of two bands of the style "
            f"index. From the weakest style to the strongest, the five bands have {sizes}.",
        )
    sentence = "Popularity is about the same in the bands that have enough authors: the differences could be chance."
    if ends := extremes(sound):
        high, low = (bar.label.replace("Style index", "style index of") for bar in ends)
        sentence = (
            f"Authors with a {high} are the most popular, and those with a {low} the least. "
            "This is an association, and shows no cause."
        )
    measure = "Popularity index: the mean of ln(1 + likes)"
    return Analysis(question=question, sentence=sentence, measure=measure, counted="author", bars=bars)
