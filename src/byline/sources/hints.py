"""What the user says about a file that could be read in two ways."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from byline.errors import BylineError, listing

DateOrder = Literal["day-first", "month-first"]
FIELDS = ("id", "author", "time", "title", "text", "likes", "community")


@dataclass(frozen=True)
class Hints:
    dates: DateOrder | None = None
    # For a field, its column's name, its number counted from 1, or "" for none.
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.dates not in (None, *get_args(DateOrder)):
            raise BylineError(f"--dates is day-first or month-first, not {self.dates!r}.")
        for name, column in self.columns.items():
            if name not in FIELDS or not isinstance(column, str):
                raise BylineError(f"--column takes a field and a column's name. The fields are: {listing(FIELDS)}.")
