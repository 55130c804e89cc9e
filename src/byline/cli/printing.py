"""What commands print on standard output."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from byline.cli.notes import flush_notes
from byline.errors import BylineError

if TYPE_CHECKING:
    from byline.text.tables import Table

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsMarkdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]


def print_text(text: str) -> None:
    flush_notes()
    # As UTF-8 bytes, since a pipe's default encoding may have no emoji or Chinese.
    typer.echo(text.encode(errors="replace"))


def print_tables(tables: Sequence[Table], as_markdown: bool) -> None:
    print_text("\n".join(table.markdown() if as_markdown else table.terminal() for table in tables).rstrip())


def check_one_form(as_json: bool, as_markdown: bool) -> None:
    if as_json and as_markdown:
        raise BylineError("Give --json or --markdown, not both.")
