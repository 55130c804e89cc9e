"""One training run, from tables to a model folder."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from byline.caching import keeping_in
from byline.errors import BylineError, missing_extra
from byline.model.folder import check_destination
from byline.model.settings import Job
from byline.sources.hints import DateOrder, Hints
from byline.sources.locations import Location
from byline.training.presets import choose_settings

log = logging.getLogger(__name__)


def train(
    job: Job,
    corpus: Location | Sequence[Location],
    output: Location,
    *,
    profiles: Location | None = None,
    ratings: Location | None = None,
    preset: str = "default",
    without: Iterable[str] = (),
    minutes: float | None = None,
    overwrite: bool = False,
    cache: Location | None = None,
    dates: DateOrder | None = None,
    columns: Mapping[str, str] | None = None,
    **changes: Any,
) -> Path:
    """Train a model on one or more tables of posts, and return its folder.

    Bios also need `profiles`, a table of `author` and `bio`, and may have `ratings`, a table of `author`, `subject`
    and `rating`. `without` names parts to switch off, and any other keyword
    changes the setting of that name, such as `backbone` or `seed`. A run that was interrupted continues from
    `<output>.checkpoint`, and `minutes` counts the time that it had already used.
    `cache` is a folder in which later runs find what this one worked out from the corpus.
    `dates` and `columns` settle an ambiguous corpus, as in `read`.
    """
    settings = choose_settings(job, preset, without, changes)
    if minutes is not None and not minutes > 0:
        raise BylineError("--minutes must be more than 0.")
    folder = Path(output).expanduser().resolve()
    check_destination(folder, overwrite=overwrite)
    if not (find_spec("accelerate") and find_spec("rouge_score")):
        raise missing_extra("train")
    from byline.training.dataset import Dataset

    with ExitStack() as stack:
        stack.enter_context(keeping_in(Path(cache or stack.enter_context(TemporaryDirectory())).expanduser()))
        dataset = Dataset.read(job, corpus, profiles, settings, Hints(dates, columns or {}))
        dataset.check_has("train")
        if ratings is not None:
            dataset = dataset.rated(ratings)
        log.info("The corpus: %s.", dataset.funnel, extra={"routine": True})
        # Imported only now, so that the mistakes above are reported at once.
        from byline.training.fitting import fit

        return fit(dataset, folder, minutes, overwrite=overwrite)
