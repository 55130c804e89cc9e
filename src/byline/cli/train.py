"""`byline train`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from byline.cli.options import Changes, Corpus, Preset, Profiles, between_commas, changed_settings
from byline.cli.reading import Columns, Dates, chosen_columns
from byline.model.settings import Job
from byline.training import run
from byline.training.presets import PARTS

log = logging.getLogger(__name__)
_PARTS = " ".join(f"For {job}s: {', '.join(parts)}." for job, parts in PARTS.items())


def train(
    job: Annotated[Job, typer.Argument(help="What the model will write.")],
    corpus: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    profiles: Profiles = None,
    ratings: Annotated[
        Path | None, typer.Option(help="For bios, optional: a table of author, subject and rating.")
    ] = None,
    preset: Preset = "default",
    backbone: Annotated[str | None, typer.Option(help="A BART-family model, by hub name or folder.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Finish after about this much training.")] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds the starting weights and the order of examples.")] = None,
    without: Annotated[list[str] | None, typer.Option(help=f"Switch a part off; repeatable. {_PARTS}")] = None,
    change: Changes = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the model in the output folder.")] = False,
    cache: Annotated[
        Path | None, typer.Option(help="Keep histories, buzzwords and embeddings here, for later runs.")
    ] = None,
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Train a model. If a run is interrupted, the same command resumes it."""
    changes = changed_settings(job, preset, change)
    changes |= {name: value for name, value in (("backbone", backbone), ("seed", seed)) if value is not None}
    run.train(
        job,
        corpus,
        output,
        profiles=profiles,
        ratings=ratings,
        preset=preset,
        without=between_commas(without),
        minutes=minutes,
        overwrite=overwrite,
        cache=cache,
        dates=dates,
        columns=chosen_columns(columns),
        **changes,
    )
    log.info("Saved. Use it with: byline %s ... --model %s", job, output)
