"""`byline batch`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from byline.cli.options import Corpus
from byline.cli.reading import Columns, Dates, chosen_columns
from byline.cli.suggest import Avoid, Bits, Count, Model, Platform
from byline.model.settings import Job


class WithBareRay(TyperCommand):
    """Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        following = [*args[1:], "-"]
        filled = (
            "--ray=local" if each == "--ray" and after.startswith("-") else each
            for each, after in zip(args, following, strict=False)
        )
        return super().parse_args(ctx, list(filled))


def batch(
    job: Annotated[Job, typer.Argument(help="A bio for each account, or a headline for each post.")],
    corpus: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder of Parquet files to write.")],
    model: Model = None,
    trends: Annotated[Path | None, typer.Option(help="Headlines or saved trends. The corpus itself will do.")] = None,
    platform: Platform = None,
    n: Count = 5,
    avoid: Avoid = None,
    ray: Annotated[str | None, typer.Option(metavar="[ADDRESS]", help="Run on Ray: there, or on this machine.")] = None,
    precision: Bits = "int8",
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Write for a whole corpus. If a run is interrupted, the same command finishes it."""
    from byline.batch.run import write_batch

    write_batch(
        job,
        corpus,
        output,
        model=model,
        trends=trends,
        platform=platform,
        n=n,
        avoid=avoid,
        precision=precision,
        ray=ray,
        dates=dates,
        columns=chosen_columns(columns),
    )
