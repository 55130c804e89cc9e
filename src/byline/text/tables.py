"""Tables for a terminal or for Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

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
        if not self.rows:
            return _CONTROL.sub(" ", self.title) + "\n"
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


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\1", _CONTROL.sub(" ", text))
