"""One evaluation, from tables to scores."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from byline.caching import keeping_in
from byline.errors import BylineError, check_choice
from byline.evaluation.baselines import UNTRAINED, baseline, check_baseline
from byline.evaluation.bench import SPLITS, Bench
from byline.evaluation.models import given_model
from byline.evaluation.results import Results
from byline.model.folder import ModelFolder
from byline.model.settings import Job, Precision
from byline.sources.hints import DateOrder, Hints
from byline.sources.locations import Location
from byline.training.dataset import Dataset
from byline.training.presets import choose_settings

log = logging.getLogger(__name__)
STARTER = "starter"


def evaluate(
    job: Job,
    corpus: Location | Sequence[Location],
    *,
    profiles: Location | None = None,
    models: Iterable[Location] = (STARTER,),
    baselines: Iterable[str] = UNTRAINED,
    split: str = "test",
    limit: int | None = None,
    checked: bool = True,
    work: Location | None = None,
    precision: Precision = "int8",
    preset: str = "default",
    dates: DateOrder | None = None,
    columns: Mapping[str, str] | None = None,
    **changes: Any,
) -> Results:
    """What `models` and `baselines` write for the same rows of one split. `scores_of` scores it.

    `preset` and any other keyword set the corpus's filters, and the training of the baselines that need it. What is
    trained and written is kept in the folder `work`, where one is given, and is not made again.
    """
    settings = choose_settings(job, preset, (), changes)
    check_choice("split", split, SPLITS)
    check_choice("precision", precision, get_args(Precision))
    if limit is not None and limit < 1:
        raise BylineError("--limit must be 1 or more.")
    names, baselines = [os.fspath(model) for model in models], list(baselines)
    if not names and not baselines:
        raise BylineError("There is nothing to score. Give a --model or a --baseline.")
    for name in baselines:
        check_baseline(name, job)
    folders = [None if name == STARTER and not Path(name).is_dir() else ModelFolder.open(name) for name in names]
    with ExitStack() as stack:
        kept = Path(work).expanduser() if work else Path(stack.enter_context(TemporaryDirectory()))
        stack.enter_context(keeping_in(kept))
        dataset = Dataset.read(job, corpus, profiles, settings, Hints(dates, columns or {}))
        log.info("The corpus: %s.", dataset.funnel, extra={"routine": True})
        bench = Bench(dataset, kept, split, limit, precision)
        systems = [given_model(bench, *named, checked=checked) for named in zip(names, folders, strict=True)]
        return bench.run([*systems, *(baseline(bench, name) for name in baselines)])
