"""`byline train`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from byline.cli.reading import Columns, Dates, chosen_columns
from byline.errors import BylineError
from byline.model.settings import Job
from byline.training import run
from byline.training.presets import PARTS, choose_settings

log = logging.getLogger(__name__)
_PARTS = " ".join(f"For {job}s: {', '.join(parts)}." for job, parts in PARTS.items())


def train(
    job: Annotated[Job, typer.Argument(help="What the model will write.")],
    corpus: Annotated[list[Path], typer.Argument(help="One or more exports or tables of posts.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    profiles: Annotated[Path | None, typer.Option(help="For bios: a table of author and bio.")] = None,
    preset: Annotated[str, typer.Option(help="default suits a laptop; paper has the papers' settings.")] = "default",
    backbone: Annotated[str | None, typer.Option(help="A BART-family model, by hub name or folder.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Finish after about this much training.")] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds the starting weights and the order of examples.")] = None,
    without: Annotated[list[str] | None, typer.Option(help=f"Switch a part off; repeatable. {_PARTS}")] = None,
    change: Annotated[list[str] | None, typer.Option("--set", help="Change a setting, as in epochs=3.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the model in the output folder.")] = False,
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Train a model. If a run is interrupted, the same command resumes it."""
    changes: dict[str, Any] = dict(map(_name_and_value, change or []))
    changes |= {name: value for name, value in (("backbone", backbone), ("seed", seed)) if value is not None}
    # Checked here, since a name such as "minutes" would collide with an argument below.
    choose_settings(job, preset, (), changes)
    parts = [part.strip() for listed in without or [] for part in listed.split(",")]
    run.train(
        job,
        corpus,
        output,
        profiles=profiles,
        preset=preset,
        without=parts,
        minutes=minutes,
        overwrite=overwrite,
        dates=dates,
        columns=chosen_columns(columns),
        **changes,
    )
    log.info("Saved. Use it with: byline %s ... --model %s", job, output)


def _name_and_value(change: str) -> tuple[str, str | None]:
    name, equals, value = change.partition("=")
    if not equals:
        raise BylineError(f"--set takes a name and a value, as in --set epochs=3, not {change!r}.")
    return name.strip().replace("-", "_"), None if value.lower() == "none" else value
