"""Every analysis of one source."""

from byline.errors import counted
from byline.insights import Similarity
from byline.insights.buzz import trends_in
from byline.insights.findings import Findings
from byline.insights.lines import Lines
from byline.insights.portrait import portrait_of
from byline.insights.seasons import season_analyses
from byline.insights.styles import author_styles, style_analyses
from byline.insights.topics import topics_in
from byline.posts import author_called
from byline.writer import Writer


def findings_of(lines: Lines, author: str | None, kind: Similarity, writer: Writer | None) -> Findings:
    authors = lines.table.authors()
    name = None if author is None else author_called(author, authors)
    styles = author_styles(lines, kind)
    seasons, likes_by_season = season_analyses(lines, kind)
    alike, likes_by_style = style_analyses(styles, f"{lines.noun}s", kind)
    portrait = None
    if name is not None or len(authors) <= 1:
        portrait = portrait_of(lines, name, styles, kind, writer or Writer())
        portrait.name = name or next(iter(authors), None)
    return Findings(
        summary=_summary(lines, len(authors)),
        seasons=seasons,
        likes_by_season=likes_by_season,
        styles=alike,
        likes_by_style=likes_by_style,
        trends=trends_in(lines, None),
        topics=topics_in(lines),
        author=portrait,
    )


def _summary(lines: Lines, authors: int) -> str:
    times = lines.table.rows["time"].gather(lines.table.kept).drop_nulls().sort()
    by = f" by {counted(authors, 'author')}" if authors else ""
    span = f", from {times[0]:%Y-%m-%d} to {times[-1]:%Y-%m-%d}" if len(times) else ""
    read = (
        f"{counted(len(lines.frame), 'headline')}"
        if lines.noun == "headline"
        else "their openings, since few have a headline"
    )
    return f"{counted(len(lines.table), 'post')}{by}{span}. Style and trends are measured on {read}."
