"""The baselines by name. A module is imported only when one of its baselines is asked for."""

from importlib import import_module
from typing import NamedTuple

from byline.errors import BylineError, check_choice
from byline.evaluation.bench import Bench, System
from byline.model.settings import Job


class _Kind(NamedTuple):
    maker: str  # "module.function", which takes the bench, the system's name and the backbone.
    backbone: str | None = None  # The default, or "" for that of the bench. None takes no backbone.
    only_for: Job | None = None


BASELINES = {
    "lead": _Kind("extractive.lead"),
    "textrank": _Kind("extractive.textrank"),
    "consen": _Kind("extractive.consen", ""),
    "oracle-e": _Kind("extractive.oracle", ""),
    "bertext": _Kind("bertext.bertext", "google-bert/bert-base-uncased"),
    "bart": _Kind("bart.plain", ""),
    "bart-pasted": _Kind("bart.pasted", "", "headline"),
    "oracle-a": _Kind("bart.oracle", "", "bio"),
    "oracle-a+topic": _Kind("bart.oracle_with_topics", "", "bio"),
    "t5": _Kind("seq2seq.tuned", "google-t5/t5-base"),
    "pegasus": _Kind("seq2seq.tuned", "google/pegasus-large"),
    "pegasus-x": _Kind("seq2seq.tuned", "google/pegasus-x-base"),
    "gsum": _Kind("gsum.gsum", ""),
    "brio": _Kind("brio.brio", ""),
    "flan": _Kind("prompted.alone", "google/flan-t5-base"),
    "flan-history": _Kind("prompted.with_history", "google/flan-t5-base", "headline"),
}
UNTRAINED = ("lead", "textrank", "consen", "oracle-e")


def check_baseline(asked: str, job: Job) -> None:
    name, _, backbone = asked.partition("=")
    check_choice(f"{job} baseline", name, [each for each, kind in BASELINES.items() if kind.only_for in (None, job)])
    if backbone and BASELINES[name].backbone is None:
        raise BylineError(f"The baseline {name} has no backbone. Give its name alone.")


def baseline(bench: Bench, asked: str) -> System:
    """`asked` is a name, or NAME=BACKBONE."""
    check_baseline(asked, bench.dataset.job)
    name, _, backbone = asked.partition("=")
    module, function = BASELINES[name].maker.split(".")
    system: System = getattr(import_module(f"{__name__}.{module}"), function)(
        bench, asked, backbone or BASELINES[name].backbone
    )
    return system
