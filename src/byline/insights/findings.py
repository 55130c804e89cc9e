"""What the analyses return."""

from collections.abc import Sequence
from datetime import date
from math import comb, hypot
from statistics import NormalDist

import numpy as np
from pydantic import BaseModel, Field

from byline.headlines.trends import SavedTrends
from byline.text.tables import Table

_CHANCE = 0.05


class Bar(BaseModel):
    label: str
    size: int  # Of its sample.
    value: float | None = None
    error: float | None = None  # The standard error, where the sample allows one.

    @classmethod
    def of(cls, label: str, values: Sequence[float] | np.ndarray) -> Bar:
        if not len(values):
            return cls(label=label, size=0)
        error = np.std(values, ddof=1) / len(values) ** 0.5 if len(values) > 1 else None
        return cls(label=label, size=len(values), value=np.mean(values), error=error)

    def differs_from(self, other: Bar, among: int = 2) -> bool:
        """By more than chance would give one time in twenty, for any pair of `among` bars."""
        if self.value is None or other.value is None or self.error is None or other.error is None:
            return False
        errors = NormalDist().inv_cdf(1 - _CHANCE / 2 / comb(among, 2))
        return abs(self.value - other.value) > errors * hypot(self.error, other.error)


def extremes(bars: Sequence[Bar]) -> tuple[Bar, Bar] | None:
    """The highest and the lowest, where they differ by more than chance."""
    low, *_, high = sorted(bars, key=lambda bar: bar.value or 0)
    return (high, low) if high.differs_from(low, len(bars)) else None


class Analysis(BaseModel):
    question: str
    sentence: str  # What it shows or, with no bars, why the data cannot say.
    measure: str = ""
    counted: str = ""  # What a bar's size counts.
    bars: list[Bar] = []


class Buzzword(BaseModel):
    word: str
    share: float  # Of the recent lines.
    share_before: float | None  # Of those in the half year before them.
    over_time: list[float | None]  # Its share in each period; None in one that has no lines.


class TrendFindings(SavedTrends):
    sentence: str
    rising: list[Buzzword] = Field(default_factory=list)
    steady: list[Buzzword] = Field(default_factory=list)
    periods: list[date] = Field(default_factory=list)  # Where each starts.

    def table(self) -> Table:
        rows = [
            [each.word, kind, f"{each.share:.1%}", "" if each.share_before is None else f"{each.share_before:.1%}"]
            for kind, own in (("rising", self.rising), ("steady", self.steady))
            for each in own
        ]
        return Table(self.sentence, ["Buzzword", "Trend", "Recently", "Before"], rows)


class Topic(BaseModel):
    words: list[str]
    share: float  # Of the posts, those that it leads.
    example: str


class TopicFindings(BaseModel):
    sentence: str
    topics: list[Topic] = []

    def table(self) -> Table:
        return Table(
            self.sentence, ["Posts", "Words"], [[f"{each.share:.0%}", ", ".join(each.words)] for each in self.topics]
        )


class BestPost(BaseModel):
    line: str
    likes: int
    day: date | None


class Portrait(BaseModel):
    name: str | None
    interests: list[str]
    habits: list[str]
    style_index: float | None
    best_posts: list[BestPost]
    sentences: dict[str, str]  # One for each of the four above, by its name.


class Findings(BaseModel):
    summary: str
    seasons: Analysis
    likes_by_season: Analysis
    styles: Analysis
    likes_by_style: Analysis
    trends: TrendFindings
    topics: TopicFindings
    author: Portrait | None

    def html(self) -> str:
        """One page that needs no other file, and has no script."""
        from byline.insights.report import rendered

        return rendered(self)
