"""The options of every command that reads a SOURCE."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from byline.errors import BylineError
from byline.sources.hints import DateOrder, Hints

if TYPE_CHECKING:
    from byline.sources.posts_table import PostsTable

Dates = Annotated[DateOrder | None, typer.Option(help="How to read a date such as 01/02/2026.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=NAME", help="Which column holds a field, as in text=Notes; repeatable."),
]


def read_each(sources: Sequence[Path], dates: DateOrder | None, columns: list[str] | None) -> list[PostsTable]:
    hints = Hints(dates, chosen_columns(columns))
    if not sources:
        if dates or columns:
            raise BylineError(
                "--dates and --column say how to read --history or --trends. Give one, or leave them out."
            )
        return []
    from byline.sources.reading import read_sources

    return read_sources(sources, hints)


def chosen_columns(columns: list[str] | None) -> dict[str, str]:
    return dict(map(_field_and_column, columns or []))


def _field_and_column(choice: str) -> tuple[str, str]:
    field, equals, column = choice.partition("=")
    if not equals:
        raise BylineError(f"--column takes a field and a column, as in --column text=Notes, not {choice!r}.")
    return field.strip().lower(), column.strip()
