"""What a body of posts shows about trends and style: MEBART's observations. Nothing heavy is imported until a call."""

from datetime import date, datetime
from typing import TYPE_CHECKING, Literal, get_args

from byline.errors import check_choice
from byline.posts import to_utc

if TYPE_CHECKING:
    from byline.insights.findings import Findings, TopicFindings, TrendFindings
    from byline.insights.lines import Source
    from byline.writer import Writer

Similarity = Literal["jaccard", "cosine", "edit"]


def analyse(
    source: Source,
    *,
    author: str | None = None,
    community: str | None = None,
    similarity: Similarity = "jaccard",
    writer: Writer | None = None,
) -> Findings:
    """Every analysis of `source`, which is a path or posts. The result's `html()` is the report.

    `author` adds a section on one person, whose interests `writer` finds. `community` leaves out all others' posts.
    """
    check_choice("similarity", similarity, get_args(Similarity))
    from byline.insights.analysis import findings_of
    from byline.insights.lines import Lines

    return findings_of(Lines.of(source, community), author, similarity, writer)


def find_trends(
    source: Source, *, at: datetime | date | str | None = None, community: str | None = None
) -> TrendFindings:
    """The buzzwords after the newest post, or as of `at`. The result can be given to a writer as `trends`."""
    moment = None if at is None else to_utc(at)
    from byline.insights.buzz import trends_in
    from byline.insights.lines import Lines

    return trends_in(Lines.of(source, community), moment, by_community=True)


def find_topics(source: Source, *, n: int | None = None, community: str | None = None) -> TopicFindings:
    """Up to `n` groups of words that occur together. By default, their number follows the number of posts."""
    from byline.insights.lines import Lines
    from byline.insights.topics import topics_in

    return topics_in(Lines.of(source, community), n)
