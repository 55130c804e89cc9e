"""Each system's scores, with their intervals and its paired comparison with one other."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from pydantic import BaseModel
from scipy.stats import ttest_rel
from simplemma import is_known

from byline.errors import check_choice
from byline.evaluation.results import Case, Output, Results
from byline.model.settings import Job
from byline.suggestions.grounding import Source
from byline.text.rouge import KINDS, rouge_of
from byline.text.words import jaccard, stem, stems, words

_RESAMPLES = 2_000
_POSTS_AS_STYLE = 100
Interval = tuple[float, float]


class Row(BaseModel):
    system: str
    rouge1: float
    rouge2: float
    rougeL: float
    intervals: dict[str, Interval]  # For each ROUGE, and for the gain.
    # These compare it with the table's `against`, in whose own row they are empty.
    gain: float | None  # In ROUGE-1, as a share.
    p_value: float | None  # Of ROUGE-1.
    p_values: dict[str, float]
    style: float | None
    buzzwords: float | None
    unsupported: float
    empty: float


class Scores(BaseModel):
    job: Job
    split: str
    items: int
    against: str
    systems: list[Row]


def item_scores(results: Results) -> dict[str, np.ndarray]:
    """For each system, [cases, kinds of ROUGE]."""
    return {
        name: np.array(
            [[*map(rouge_of(output.text, case.references).get, KINDS)] for output, case in _paired(own, results)]
        )
        for name, own in results.outputs.items()
    }


def scores_of(results: Results, against: str | None = None) -> Scores:
    """`against` is by default the first system."""
    against = against or next(iter(results.outputs))
    check_choice("system", against, results.outputs)
    items = item_scores(results)
    means = {name: _resampled_means(own) for name, own in items.items()}
    sources = [Source([*case.units, *case.earlier]) for case in results.cases]
    rows = []
    for name, own in items.items():
        intervals = {kind: _interval(means[name][:, place]) for place, kind in enumerate(KINDS)}
        gain, p_values = None, {}
        if name != against:
            p_values = {kind: paired_p(own[:, place], items[against][:, place]) for place, kind in enumerate(KINDS)}
            if (base := means[against][:, 0]).all():
                gain = own[:, 0].mean() / items[against][:, 0].mean() - 1
                intervals["gain"] = _interval(means[name][:, 0] / base - 1)
        pairs = _paired(results.outputs[name], results)
        rows.append(
            Row(
                system=name,
                **dict(zip(KINDS, own.mean(0), strict=True)),
                intervals=intervals,
                gain=gain,
                p_value=p_values.get("rouge1"),
                p_values=p_values,
                style=known_mean([_style(output.text, case, results.job) for output, case in pairs]),
                buzzwords=known_mean([_has_buzzword(output.text, case) for output, case in pairs]),
                unsupported=fmean(
                    source.invents(output.text, _is_a_word) for (output, _), source in zip(pairs, sources, strict=True)
                ),
                empty=fmean(not output.text for output, _ in pairs),
            )
        )
    return Scores(job=results.job, split=results.split, items=len(results.cases), against=against, systems=rows)


def paired_p(first: np.ndarray, second: np.ndarray) -> float:
    """Two-sided. The test itself is undefined where all the differences are equal."""
    gaps = first - second
    if np.ptp(gaps) < 1e-9:
        return float(len(gaps) < 2 or not gaps.any())
    return float(ttest_rel(first, second).pvalue)


def _resampled_means(scores: np.ndarray) -> np.ndarray:
    """Every system gets the same draws, so that their ratios are paired."""
    random = np.random.default_rng(0)
    return np.array([scores[random.integers(len(scores), size=len(scores))].mean(0) for _ in range(_RESAMPLES)])


def _interval(draws: np.ndarray) -> Interval:
    low, high = np.quantile(draws, [0.025, 0.975])
    return float(low), float(high)


def _paired(outputs: Sequence[Output], results: Results) -> list[tuple[Output, Case]]:
    return list(zip(outputs, results.cases, strict=True))


def known_mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _style(text: str, case: Case, job: Job) -> float | None:
    own, said = case.units[-_POSTS_AS_STYLE:] if job == "bio" else case.earlier, set(words(text))
    return known_mean([jaccard(said, set(words(each))) for each in own])


def _has_buzzword(text: str, case: Case) -> bool | None:
    return not set(stems(text)).isdisjoint(map(stem, case.buzzwords)) if case.buzzwords else None


def _is_a_word(word: str) -> bool:
    """In Title Case, only a dictionary can tell a name. Other scripts have no capitals to go by."""
    return not word.isascii() or is_known(word, "en")
