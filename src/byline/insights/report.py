"""Findings as one HTML page."""

from collections.abc import Sequence
from math import floor, log10

from jinja2 import Environment, PackageLoader, StrictUndefined

from byline.errors import counted
from byline.insights.findings import Bar, Findings

MARK = "<!doctype html>\n<!-- A Byline report -->"


def rendered(findings: Findings) -> str:
    pages = Environment(
        loader=PackageLoader("byline", "insights"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return (
        MARK
        + "\n"
        + pages.get_template("report.html.jinja").render(
            findings=findings, counted=counted, reach=_reach, decimals=_decimals
        )
    )


def _reach(bars: Sequence[Bar]) -> float:
    """Where a chart's axis ends. It starts at zero."""
    return max((bar.value or 0) + (bar.error or 0) for bar in bars) or 1.0


def _decimals(bars: Sequence[Bar]) -> int:
    """Enough for three figures of the highest bar."""
    return max(0, 2 - floor(log10(abs(_reach(bars)))))
