"""Byline's own models as systems: given as folders, or trained on the bench's dataset."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from byline.bios.settings import BioSettings, Guidance
from byline.bios.suggest import BioWriter
from byline.errors import BylineError
from byline.evaluation.bench import Bench, System, Write
from byline.evaluation.results import Output
from byline.headlines.settings import HeadlineSettings
from byline.headlines.suggest import HeadlineWriter
from byline.model.folder import ModelFolder
from byline.model.settings import Precision, Settings
from byline.orders import Options, Order, Outcome
from byline.training.corpus import BioExample
from byline.training.dataset import Dataset, under
from byline.training.rows import SeenRows
from byline.writer import Writer

log = logging.getLogger(__name__)


class View(NamedTuple):
    """A change to what a model is shown of each example, in training and in scoring."""

    name: str
    change: Callable[[Any], Any]


AS_IT_IS = View("", lambda example: example)


def given_model(bench: Bench, label: str, given: ModelFolder | None, *, checked: bool = True) -> System:
    """With no folder, it is the starter."""
    job = bench.dataset.job
    folder = given or Writer().folder(job)
    if folder.manifest.job != job:
        raise BylineError(f"{label} is not a {job} model. Give one that `byline train {job}` wrote.")
    if (rows := folder.rows()) is None:
        if bench.split != "test" or bench.dataset.settings.test_share > Settings().test_share:
            raise BylineError(
                f"{label} has no record of its training rows. Score it on the default test split, or train it again."
            )
        log.warning("%s has no record of its training rows. Only a corpus's own test split is safe for it.", label)
    return System(
        label,
        (folder.identity(), checked, bench.precision),
        lambda: writing_with(folder, bench.precision, checked=checked),
        None if rows is None else SeenRows.from_bytes(rows),
    )


def trained_model(
    bench: Bench,
    name: str,
    changes: Mapping[str, Any],
    *,
    view: View = AS_IT_IS,
    guidance: Guidance | None = None,
    checked: bool = False,
) -> System:
    """The bench's settings with `changes`. Systems that differ only in how they decode share one model."""

    def open_model() -> Write:
        write = writing_with(trained_folder(bench, changes, view), bench.precision, guidance, checked=checked)
        return lambda examples: write(list(map(view.change, examples)))

    identity = (bench.dataset.varied(changes).settings, view.name, guidance, checked, bench.precision)
    return System(name, identity, open_model, trained_rows(bench))


def trained_rows(bench: Bench) -> SeenRows:
    bench.dataset.check_has("train")
    return SeenRows.of(bench.dataset)


def trained_folder(bench: Bench, changes: Mapping[str, Any], view: View = AS_IT_IS) -> ModelFolder:
    from byline.training.fitting import fit

    return kept_folder(bench, bench.dataset.varied(changes).viewed(*view), fit)


def kept_folder(bench: Bench, dataset: Dataset, train: Callable[[Dataset, Path], Path]) -> ModelFolder:
    path = bench.place("models", dataset.fingerprint)
    return ModelFolder(path if path.is_dir() else train(dataset, path))


def writing_with(
    folder: ModelFolder, precision: Precision, guidance: Guidance | None = None, *, checked: bool
) -> Write:
    """`checked` gives the first suggestion as a user gets it. Otherwise it is the search's best, as in the papers."""
    if folder.manifest.job == "bio":
        settings = folder.settings(BioSettings)
        if not (checked or settings.plan):
            bios, kind = BioWriter(folder, precision), guidance or settings.guidance
            return lambda examples: [
                Output(text=texts[0], topic_words=words)
                for texts, words in bios.unchecked([each.history for each in examples], kind)
            ]
    elif not (checked or folder.settings(HeadlineSettings).habits):
        headlines = HeadlineWriter.open(folder, precision)
        return lambda examples: [
            Output(text=texts[0])
            for texts in headlines.unchecked([under(headlines.settings, each).brief() for each in examples])
        ]
    writer = Writer(folder.path, precision=precision)

    options = Options.of(folder.manifest.job, guidance=guidance)

    def order_for(example: Any) -> Order:
        if isinstance(example, BioExample):
            return writer.bio_order(options, example.history.texts)
        return writer.order_of(options, example.post.text, under(writer.headline_settings, example).brief())

    return lambda examples: list(map(_first, writer.fill_from(order_for, examples)))


def _first(found: Outcome | BylineError) -> Output:
    if isinstance(found, BylineError):
        return Output(text="")
    return Output(text=found[0].text, topic_words=found[0].evidence.get("topic_words", []))
