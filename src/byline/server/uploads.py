"""An uploaded export, read into posts that its sender keeps."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import regex

from byline.server.guard import MOST_JSON_BYTES
from byline.server.shapes import Reading
from byline.sources.hints import Hints
from byline.sources.reading import read_upload

# Half of what a request may have, so that the posts of two sources can be sent together.
_MOST_POSTS, _MOST_BYTES = 5_000, MOST_JSON_BYTES // 2
_MOST_CHARACTERS, _MOST_AUTHORS = 50_000, 1_000


async def reading_of(
    body: AsyncIterator[bytes], name: str, author: str | None, hints: Hints, turn: asyncio.Lock
) -> Reading:
    """A zip is read from its end, so the body goes to a private file, which is gone before the answer is sent."""
    with TemporaryDirectory(prefix="byline-") as folder:
        with (path := Path(folder, "upload")).open("wb") as file:
            async for block in body:
                file.write(block)
        # One at a time, since reading takes several times a file's size in memory.
        async with turn:
            return await asyncio.to_thread(_read, path, regex.split(r"[/\\]", name)[-1] or "upload", author, hints)


def _read(path: Path, name: str, author: str | None, hints: Hints) -> Reading:
    table, note = read_upload(name, path, hints)
    authors, own, posts, size = table.authors(), table.of_author(author), [], 0
    if author is not None or len(authors) <= 1:
        newest = (
            own.frame().reverse().sort("time", descending=True, nulls_last=True, maintain_order=True).head(_MOST_POSTS)
        )
        cut = pl.col("text", "title").str.head(_MOST_CHARACTERS), pl.col("id", "author", "community").str.head(1_000)
        for row in newest.with_columns(*cut, pl.col("time").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")).iter_rows(
            named=True
        ):
            post = {field: value for field, value in row.items() if value is not None}
            if (size := size + len(json.dumps(post, ensure_ascii=False).encode())) > _MOST_BYTES:
                break
            posts.append(post)
    busiest = dict(Counter(authors).most_common(_MOST_AUTHORS))
    return Reading(posts=posts[::-1], read=len(own), left_out=+table.left_out, authors=busiest, note=note)
