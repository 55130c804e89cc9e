"""Tables for a terminal or for Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from byline.evaluation.scores import Row, Scores
from byline.text.rouge import KINDS

_MARKUP = regex.compile(r"([\\`*\[\]<>|])")
_CONTROL = regex.compile(r"\p{Cc}")


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        lines = (self.header, ["---"] * len(self.header), *self.rows)
        return "\n".join([_escaped(self.title), "", *(f"| {' | '.join(map(_escaped, line))} |" for line in lines), ""])

    def terminal(self) -> str:
        table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for name in self.header:
            table.add_column(Text(name), overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(_CONTROL.sub(" ", cell)) for cell in row))
        console = Console()
        with console.capture() as shown:
            # A pipe has no width to fit.
            console.size = console.size if console.is_terminal else (200, console.height)
            console.print(Text(_CONTROL.sub(" ", self.title), "bold"), table)
        return "\n".join(line.rstrip() for line in shown.get().splitlines()) + "\n"


def score_table(scores: Scores, title: str = "") -> Table:
    rows = list(map(_cells, scores.systems))
    # A column that says nothing of any system is left out.
    header = [name for name in rows[0] if any(row[name] for row in rows)]
    about = (
        f"{scores.items:,} {'accounts' if scores.job == 'bio' else 'posts'}, {scores.split} split. "
        f"Intervals are 95%. Gain and p compare ROUGE-1 with that of {scores.against}."
    )
    return Table(f"{title} {about}".strip(), header, [[row[name] for name in header] for row in rows])


def _cells(row: Row) -> dict[str, str]:
    def spread(name: str, form: str) -> str:
        value, ends = getattr(row, name), row.intervals.get(name)
        return f"{value:{form}} ({ends[0]:{form}} to {ends[1]:{form}})" if ends else ""

    return {
        "System": row.system,
        **{f"ROUGE-{kind[-1]}": spread(kind, ".1f") for kind in KINDS},
        "Gain": spread("gain", "+.0%"),
        "p": "" if row.p_value is None else f"{row.p_value:.3f}" if row.p_value >= 0.001 else "under 0.001",
        "Style": "" if row.style is None else f"{row.style:.3f}",
        "Buzzword": "" if row.buzzwords is None else f"{row.buzzwords:.0%}",
        "Unsupported": f"{row.unsupported:.0%}",
        "Empty": f"{row.empty:.0%}" if row.empty else "",
    }


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\1", _CONTROL.sub(" ", text))
