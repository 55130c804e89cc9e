"""Posts and profiles from a user's files."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from byline.errors import BylineError, listing
from byline.posts import Post, of_one_author
from byline.sources.audience import is_flag, reason_to_leave_out
from byline.sources.columns import POST_COLUMNS, PROFILE_COLUMNS, Names, Row
from byline.sources.values import count_of, is_blank, text_of, times_of

log = logging.getLogger(__name__)


def read(source: str | os.PathLike[str], author: str | None = None) -> list[Post]:
    """The public posts in a CSV, JSON Lines, JSON or Parquet table, in its order: everyone's, or one author's."""
    path = Path(source).expanduser()
    left_out: Counter[str] = Counter()
    kept = []
    for row, cells in _read_cells(path, POST_COLUMNS, [("text", "title")]):
        text, title = text_of(cells.get("text")) or "", text_of(cells.get("title"))
        if reason := reason_to_leave_out(row, text) or (None if text or title else "empty"):
            left_out[reason] += 1
        else:
            kept.append((text, title, cells))
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.most_common())
    if not kept:
        raise BylineError(f"{path} has no public posts (left out: {reasons}). Give a table that has some.")
    # A column called "published" holds a time in some tables, and a yes or a no in others.
    times = times_of([None if is_flag(cells.get("time")) else cells.get("time") for *_, cells in kept], str(path))
    posts = [
        Post(
            text,
            title=title,
            time=time,
            id=text_of(cells.get("id")),
            author=text_of(cells.get("author")),
            likes=count_of(cells["likes"]) if "likes" in cells else None,
            community=text_of(cells.get("community")),
        )
        for (text, title, cells), time in zip(kept, times, strict=True)
    ]
    if reasons:
        log.info("%s: read %s posts, and left out %s.", path.name, f"{len(posts):,}", reasons)
    return posts if author is None else of_one_author(posts, author)


def read_profiles(source: str | os.PathLike[str]) -> dict[str, list[str]]:
    """Each author's bios, from a table of `author` and `bio`. An author may have several rows."""
    profiles: dict[str, list[str]] = {}
    for _, cells in _read_cells(Path(source).expanduser(), PROFILE_COLUMNS, [("author",), ("bio",)]):
        if (author := text_of(cells.get("author"))) and (bio := text_of(cells.get("bio"))):
            profiles.setdefault(author, []).append(bio)
    return profiles


def _read_cells(path: Path, names: Names, needed: Sequence[tuple[str, ...]]) -> list[tuple[Row, dict[str, Any]]]:
    """Each row that is not blank, with its cells by field. The table must have a field of each `needed` group."""
    from byline.sources.tables import read_rows

    rows = read_rows(path, names)
    header = list(dict.fromkeys(name for row in rows for name in row))
    columns = {field: [name for name in aliases if name in header] for field, aliases in names.items()}
    for group in needed:
        if rows and not any(columns[field] for field in group):
            raise BylineError(
                f"{path} has no {group[0]} column (it has: {listing(name[:30] for name in header)}). "
                f"Give a table whose first row names its columns, one of them {group[0]!r}."
            )
    filled = [row for row in rows if not all(map(is_blank, row.values()))]
    if not filled:
        raise BylineError(f"{path} is empty. Give a table with at least one row.")
    # Reversed, so that of two filled columns for one field the more certain name wins.
    order = [(field, name) for field, own in columns.items() for name in reversed(own)]
    return [(row, {field: row[name] for field, name in order if not is_blank(row.get(name))}) for row in filled]
