"""Posts and profiles from a user's files. Nothing heavy is imported until a file is read."""

import os
from collections.abc import Mapping, Sequence

from byline.posts import Post
from byline.sources.hints import DateOrder, Hints


def read(
    source: str | os.PathLike[str],
    author: str | None = None,
    *,
    dates: DateOrder | None = None,
    columns: Mapping[str, str] | None = None,
) -> Sequence[Post]:
    """The public posts in an export, a feed, a folder or a table, in its order: everyone's, or one author's.

    `dates` is "day-first" or "month-first", for dates such as 01/02/2026. `columns` says which column of a table holds
    a field, as in {"text": "Notes"}.
    """
    from byline.sources.reading import read_sources

    (table,) = read_sources([source], Hints(dates, columns or {}))
    return table.posts(author)


def read_profiles(source: str | os.PathLike[str]) -> dict[str, list[str]]:
    """Each author's bios, from a table of `author` and `bio`. An author may have several rows."""
    from byline.sources.reading import read_bios

    return read_bios(source)
