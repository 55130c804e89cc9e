"""`byline import`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from byline.cli.reading import Columns, Dates, read_each
from byline.errors import counted
from byline.posts import author_called

log = logging.getLogger(__name__)


def import_posts(
    sources: Annotated[list[Path], typer.Argument(help="Exports, feeds, blog folders, tables or text files.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The table to write: .parquet, .jsonl or .csv.")],
    author: Annotated[str | None, typer.Option(help="Keep only this author's posts.")] = None,
    as_author: Annotated[str | None, typer.Option("--as", help="File every post under this one name.")] = None,
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Merge your public posts from several sources into one table, without repeats."""
    from byline.sources.posts_table import PostsTable
    from byline.sources.repeats import merged
    from byline.sources.saving import check_destination, write_table

    output = output.expanduser()
    check_destination(output, sources)
    tables = read_each(sources, dates, columns)
    if author is not None:
        name = author_called(author, PostsTable.joined(tables).authors())
        tables = [table.having("author", name) for table in tables]
    if as_author is not None:
        tables = [table.signed(as_author) for table in tables]
    rows = merged(tables)
    write_table(rows, output)
    authors, repeats = rows["author"].drop_nulls().n_unique(), sum(map(len, tables)) - rows.height
    by = f" by {authors:,} authors" if authors > 1 else ""
    log.info("Wrote %s%s to %s. Repeats dropped: %s.", counted(rows.height, "post"), by, output, f"{repeats:,}")
