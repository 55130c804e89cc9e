"""A table as it was read: a header, and a column under each name."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import polars as pl

from byline.sources.columns import plain_name
from byline.sources.values import text_of, texts_of

Kind = Literal["parquet", "workbook", "json", "delimited"]
# The plain names of the columns that are needed, or None for all. Any other may come empty.
Wanted = Collection[str] | None

# From this size polars reads a file alone, unless it meets a flaw.
QUICK_FROM = 10**6


@dataclass
class Table:
    header: list[str]
    columns: list[pl.Series]
    kind: Kind
    damaged: int = 0  # Rows that could not be read.

    @classmethod
    def of_frame(cls, header: Sequence[str], frame: pl.DataFrame, kind: Kind) -> Self:
        nothing = pl.repeat(None, frame.height, eager=True)
        return cls(list(header), [frame.get_column(name, default=nothing) for name in header], kind)

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row that is not blank, as text by plain column name."""
        names = list(map(plain_name, self.header))
        for cells in zip(*(texts_of(column).to_list() for column in self.columns), strict=True):
            if any(row := list(map(text_of, cells))):
                yield dict(zip(names, row, strict=True))


def is_wanted(name: str, wanted: Wanted) -> bool:
    return wanted is None or plain_name(name) in wanted
