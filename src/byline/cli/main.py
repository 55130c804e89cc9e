"""The `byline` command: its subcommands, and how mistakes and notes reach the user."""

import logging
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from byline.cli.batch import WithBareRay, batch
from byline.cli.evaluate import corpus, evaluate
from byline.cli.insights import report, topics, trends
from byline.cli.merge import import_posts
from byline.cli.notes import Notes
from byline.cli.review import review
from byline.cli.serve import serve
from byline.cli.suggest import bio, headline
from byline.cli.train import train
from byline.errors import BylineError

# A traceback with local variables would print the user's posts.
app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown")
for command in (bio, headline, serve, report, trends, topics, train, evaluate, corpus):
    app.command()(command)
app.command(cls=WithBareRay)(batch)
app.command("import")(import_posts)
app.add_typer(review, name="review")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"byline {version('byline')}")
        raise typer.Exit


@app.callback()
def _about(
    _version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Write your profile bio, and headlines for your drafts, from what you have posted.

    Nothing leaves this machine unless you give `--llm`.

    Try: `byline bio archive.zip`
    """


def main(arguments: list[str] | None = None) -> None:
    log = logging.getLogger("byline")
    notes = Notes()
    log.addHandler(notes)
    # Of several processes that share a run, only the first gives notes.
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        app(arguments, prog_name="byline")
    except (BylineError, OSError) as error:
        log.error("byline: %s", error)
        sys.exit(2)
    finally:
        log.removeHandler(notes)
