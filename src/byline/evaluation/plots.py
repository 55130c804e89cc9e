"""The papers' figures."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from byline.errors import BylineError, listing
from byline.evaluation.scores import Row
from byline.storing import write_whole

_FORMATS = (".png", ".svg", ".pdf")
_PANEL_INCHES, _BINS = (5, 3.4), 25


def check_plot(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise BylineError(f"Cannot plot to {path}. Give a file that ends in one of: {listing(_FORMATS)}.")


def plot_distributions(panels: Mapping[str, Sequence[float]], counted: str, path: Path) -> None:
    figure, axes = _figure(len(panels))
    for axis, (label, values) in zip(axes, panels.items(), strict=True):
        axis.hist(values, bins=_BINS, edgecolor="white")
        axis.set(xlabel=label, ylabel=counted)
    _save(figure, path)


def plot_sweep(label: str, lines: Mapping[str, Mapping[int, Row]], path: Path) -> None:
    """Each line's ROUGE-L by the swept value, with its interval as a band."""
    figure, (axis,) = _figure(1)
    for name, rows in lines.items():
        axis.plot(list(rows), [row.rougeL for row in rows.values()], marker="o", label=name)
        axis.fill_between(
            list(rows), *zip(*(row.intervals["rougeL"] for row in rows.values()), strict=True), alpha=0.15
        )
        axis.set(xlabel=label, ylabel="ROUGE-L", xticks=list(rows))
    axis.legend(frameon=False)
    _save(figure, path)


def _figure(panels: int) -> tuple[Figure, list[Any]]:
    figure = Figure((panels * _PANEL_INCHES[0], _PANEL_INCHES[1]), dpi=150, layout="constrained")
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for axis in axes:
        axis.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _save(figure: Figure, path: Path) -> None:
    image = BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower())
    write_whole(path, image.getvalue())
