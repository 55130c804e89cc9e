"""The `byline` command: its subcommands, and how mistakes and notes reach the user."""

import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from byline.cli.suggest import bio, headline
from byline.cli.train import train
from byline.errors import BylineError

# A traceback with local variables would print the user's posts.
app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown")
for command in (bio, headline, train):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"byline {version('byline')}")
        raise typer.Exit


@app.callback()
def _about(
    _version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Write your profile bio, and headlines for your drafts, from what you have posted. All on this machine.

    Try: `byline bio posts.csv`
    """


class _Notes(logging.Handler):
    """Looks up standard error at each note, since a progress bar swaps it while it is drawn."""

    def emit(self, record: logging.LogRecord) -> None:
        sys.stderr.write(self.format(record) + "\n")


def main(arguments: list[str] | None = None) -> None:
    log = logging.getLogger("byline")
    notes = _Notes()
    log.addHandler(notes)
    log.setLevel(logging.INFO)
    try:
        app(arguments, prog_name="byline")
    except (BylineError, OSError) as error:
        log.error("byline: %s", error)
        sys.exit(2)
    finally:
        log.removeHandler(notes)
