"""`byline evaluate` and `byline corpus`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from byline.cli.options import Changes, Corpus, Preset, Profiles, between_commas, changed_settings
from byline.cli.printing import AsJson, AsMarkdown, check_one_form, print_tables, print_text
from byline.cli.reading import Columns, Dates, chosen_columns
from byline.cli.suggest import Bits
from byline.errors import check_choice
from byline.model.settings import Job
from byline.sources.hints import Hints
from byline.training.presets import choose_settings

_BASELINES = (
    "In place of lead, textrank, consen and oracle-e; repeatable, or none. Trained here: bertext, bart, bart-pasted, "
    "oracle-a, oracle-a+topic, t5, pegasus, pegasus-x, gsum, brio. Prompted: flan, flan-history. "
    "NAME=BACKBONE picks the pretrained model."
)


def evaluate(
    job: Annotated[Job, typer.Argument(help="What the systems write.")],
    corpus: Corpus,
    profiles: Profiles = None,
    model: Annotated[
        list[str] | None, typer.Option(help="A model folder or hub name, starter (the default) or none; repeatable.")
    ] = None,
    baseline: Annotated[list[str] | None, typer.Option(help=_BASELINES)] = None,
    against: Annotated[str | None, typer.Option(help="The system to compare with. By default, the first.")] = None,
    split: Annotated[
        str, typer.Option(help="test, validation, or all for a corpus that is new to the models.")
    ] = "test",
    limit: Annotated[int | None, typer.Option(help="Score a seeded sample of this many rows.")] = None,
    unchecked: Annotated[
        bool, typer.Option("--unchecked", help="Score a model's bare search, as the papers do.")
    ] = False,
    work: Annotated[Path | None, typer.Option(help="Keep what is trained and written here, to resume.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write every output to this file, for `byline review`.")] = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    preset: Preset = "default",
    change: Changes = None,
    precision: Bits = "int8",
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Score models beside baselines, on rows that none of them was trained on."""
    check_one_form(as_json, as_markdown)
    changes = changed_settings(job, preset, change)
    from byline.evaluation import run
    from byline.evaluation.baselines import UNTRAINED
    from byline.evaluation.results import Results
    from byline.evaluation.scores import scores_of
    from byline.evaluation.tables import score_table

    models = [name for name in model or [run.STARTER] if name != "none"]
    baselines = [name for name in between_commas(baseline) or UNTRAINED if name != "none"]
    if against is not None:
        check_choice("system", against, [*models, *baselines])
    if save:
        Results.check_destination(save)
    results = run.evaluate(
        job,
        corpus,
        profiles=profiles,
        models=models,
        baselines=baselines,
        split=split,
        limit=limit,
        checked=not unchecked,
        work=work,
        precision=precision,
        preset=preset,
        dates=dates,
        columns=chosen_columns(columns),
        **changes,
    )
    scores = scores_of(results, against)
    if as_json:
        print_text(scores.model_dump_json(indent=2))
    else:
        print_tables([score_table(scores)], as_markdown)
    if save:
        results.save(save)


def corpus(
    job: Annotated[Job, typer.Argument(help="What the corpus is for.")],
    corpus: Corpus,
    profiles: Profiles = None,
    plot: Annotated[Path | None, typer.Option(help="Draw its distributions to this .png, .svg or .pdf file.")] = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    preset: Preset = "default",
    change: Changes = None,
    dates: Dates = None,
    columns: Columns = None,
) -> None:
    """Show what the filters leave of a corpus, and its sizes, as `train` and `evaluate` would get it."""
    check_one_form(as_json, as_markdown)
    settings = choose_settings(job, preset, (), changed_settings(job, preset, change))
    from byline.caching import keeping_in
    from byline.evaluation.description import describe, distributions
    from byline.evaluation.plots import check_plot, plot_distributions
    from byline.training.dataset import Dataset

    if plot:
        check_plot(plot)
    with TemporaryDirectory() as scratch, keeping_in(Path(scratch)):
        dataset = Dataset.read(job, corpus, profiles, settings, Hints(dates, chosen_columns(columns)))
        if plot:
            plot_distributions(distributions(dataset), "Accounts" if job == "bio" else "Posts", plot.expanduser())
    description = describe(dataset)
    if as_json:
        print_text(description.model_dump_json(indent=2))
    else:
        print_tables(description.tables(), as_markdown)
