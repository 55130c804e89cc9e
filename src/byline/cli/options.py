"""The options of every command that builds a corpus."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from byline.errors import BylineError
from byline.model.settings import Job
from byline.training.presets import choose_settings

Corpus = Annotated[list[Path], typer.Argument(help="One or more exports or tables of posts.")]
Profiles = Annotated[Path | None, typer.Option(help="For bios: a table of author and bio.")]
Preset = Annotated[str, typer.Option(help="default suits a laptop; paper has the papers' settings and filters.")]
Changes = Annotated[list[str] | None, typer.Option("--set", help="Change a setting, as in epochs=3; repeatable.")]


def changed_settings(job: Job, preset: str, given: Iterable[str] | None) -> dict[str, Any]:
    changes = dict(map(_name_and_value, given or []))
    # Checked here, since a name such as "minutes" would collide with an argument of the function that gets them.
    choose_settings(job, preset, (), changes)
    return changes


def between_commas(given: Iterable[str] | None) -> list[str]:
    return [part.strip() for listed in given or [] for part in listed.split(",")]


def _name_and_value(change: str) -> tuple[str, str | None]:
    name, equals, value = change.partition("=")
    if not equals:
        raise BylineError(f"--set takes a name and a value, as in --set epochs=3, not {change!r}.")
    return name.strip().replace("-", "_"), None if value.lower() == "none" else value
