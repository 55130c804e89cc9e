"""`byline report`, `byline trends` and `byline topics`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from byline import insights
from byline.cli.printing import AsJson, print_tables, print_text
from byline.cli.reading import Columns, Dates, read_each
from byline.errors import BylineError
from byline.headlines.trends import SavedTrends
from byline.posts import to_utc
from byline.storing import write_whole

log = logging.getLogger(__name__)
Source = Annotated[Path, typer.Argument(help="An export, a feed, a blog folder or a table of posts.")]
Community = Annotated[str | None, typer.Option(help="Read only this community's posts.")]


def report(
    source: Source,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    author: Annotated[str | None, typer.Option(help="Add a section on this author.")] = None,
    community: Community = None,
    similarity: Annotated[insights.Similarity, typer.Option(help="How headlines are compared.")] = "jaccard",
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Write a report on trends and style, as one HTML file."""
    from byline.insights.report import MARK

    output = output.expanduser()
    if output.exists() and not (output.is_file() and _opens_with(output, MARK.encode())):
        raise BylineError(f"{output} exists and is no Byline report. Give another name to -o.")
    (table,) = read_each([source], dates, columns)
    write_whole(
        output, insights.analyse(table, author=author, community=community, similarity=similarity).html().encode()
    )
    log.info("Wrote %s. Open it in a browser.", output)


def trends(
    source: Source,
    at: Annotated[str | None, typer.Option(help="Use only what was posted before this date (2026-03-31).")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also save them, for --trends.")] = None,
    community: Community = None,
    as_json: AsJson = False,
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Show the buzzwords, rising and steady."""
    moment, output = None if at is None else to_utc(at), output and output.expanduser()
    if output and output.exists() and not SavedTrends.at_path(output):
        raise BylineError(f"{output} exists and holds no saved trends. Give another name to -o.")
    (table,) = read_each([source], dates, columns)
    found = insights.find_trends(table, at=moment, community=community)
    if output:
        write_whole(output, found.model_dump_json(indent=1).encode())
    if as_json:
        print_text(found.model_dump_json(indent=1))
    else:
        print_tables([found.table()], False)


def topics(
    source: Source,
    n: Annotated[int | None, typer.Option("-n", help="How many topics. By default, up to 12.")] = None,
    author: Annotated[str | None, typer.Option(help="Read only this author's posts.")] = None,
    community: Community = None,
    as_json: AsJson = False,
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Show the topics, with their words."""
    (table,) = read_each([source], dates, columns)
    found = insights.find_topics(table.of_author(author), n=n, community=community)
    if as_json:
        print_text(found.model_dump_json(indent=1))
    else:
        print_tables([found.table()], False)


def _opens_with(path: Path, start: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(start)) == start
