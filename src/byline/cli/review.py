"""`byline review`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from byline.cli.printing import AsJson, AsMarkdown, check_one_form, print_tables, print_text
from byline.errors import check_choice, counted

log = logging.getLogger(__name__)
review = typer.Typer(no_args_is_help=True, help="Read an evaluation's cases, or have people rate them.")
Saved = Annotated[Path, typer.Argument(help="A file that `byline evaluate --save` wrote.")]


@review.command()
def cases(
    results: Saved,
    system: Annotated[str | None, typer.Option(help="Whose best and worst. By default, the first system's.")] = None,
    n: Annotated[int, typer.Option("-n", min=1, help="How many cases of each kind.")] = 3,
    as_markdown: AsMarkdown = False,
) -> None:
    """Show the best, the worst and random cases, with every system's output."""
    from byline.evaluation.cases import case_tables
    from byline.evaluation.results import Results

    print_tables(case_tables(Results.load(results), system, n), as_markdown)


@review.command()
def sheets(
    results: Saved,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the sheets and their key.")],
    system: Annotated[list[str] | None, typer.Option(help="Rate only these systems; repeatable.")] = None,
    raters: Annotated[int, typer.Option(min=1, max=100, help="How many sheets.")] = 3,
    n: Annotated[int, typer.Option("-n", min=1, help="How many cases.")] = 100,
) -> None:
    """Write blind, shuffled rating sheets."""
    from byline.evaluation.results import Results
    from byline.evaluation.sheets import KEY, write_sheets

    saved = Results.load(results)
    for name in system or ():
        check_choice("system", name, saved.outputs)
    saved.outputs = {name: saved.outputs[name] for name in system or saved.outputs}
    write_sheets(saved, output.expanduser(), raters, n)
    log.info(
        "Wrote %s to %s. Give each rater one, with the instructions, and keep %s.",
        counted(raters, "sheet"),
        output,
        KEY,
    )


@review.command()
def ratings(
    folder: Annotated[Path, typer.Argument(help="The folder of the sheets, with the filled ones put back in it.")],
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
) -> None:
    """Read filled sheets into each system's means, and Cohen's kappa."""
    check_one_form(as_json, as_markdown)
    from byline.evaluation.ratings import summary_of
    from byline.evaluation.sheets import read_sheets

    summary = summary_of(*read_sheets(folder.expanduser()))
    if as_json:
        print_text(summary.model_dump_json(indent=2))
    else:
        print_tables([summary.table()], as_markdown)
