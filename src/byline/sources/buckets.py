"""Posts sorted into files by author, so that a corpus of any size can be worked through a few authors at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import polars as pl
from xxhash import xxh3_64_intdigest

from byline.posts import Post
from byline.sources.posts_table import SCHEMA, posts_in

# A bucket must fit in memory, and there must be enough of them to share among workers.
_MOST_BYTES, _LEAST_BYTES, _ENOUGH = 16 * 10**6, 64_000, 256
_LENGTH_BYTES = 8


@dataclass(frozen=True)
class Buckets:
    folder: Path
    count: int

    @staticmethod
    def count_for(corpus_bytes: int) -> int:
        return 1 + max(corpus_bytes // _MOST_BYTES, min(_ENOUGH - 1, corpus_bytes // _LEAST_BYTES))

    def add(self, rows: pl.DataFrame) -> None:
        """`rows` have a number, `row`. Those with no author are spread by it."""
        authors = rows["author"].drop_nulls().unique()
        places = pl.Series([xxh3_64_intdigest(author.encode()) % self.count for author in authors], dtype=pl.Int64)
        place = pl.col("author").replace_strict(
            authors, places, default=pl.col("row") // 64 % self.count, return_dtype=pl.Int64
        )
        for (bucket,), own in (
            rows.with_columns(bucket=place).partition_by("bucket", as_dict=True, include_key=False).items()
        ):
            own.write_ipc(content := BytesIO(), compression="lz4", compat_level=pl.CompatLevel.oldest())
            with self._path(int(str(bucket))).open("ab") as file:
                file.write(content.getbuffer().nbytes.to_bytes(_LENGTH_BYTES) + content.getvalue())

    def rows(self, bucket: int) -> pl.DataFrame | None:
        """In the corpus's order. None where it is empty."""
        if not (path := self._path(bucket)).exists():
            return None
        frames = []
        with path.open("rb") as file:
            while length := file.read(_LENGTH_BYTES):
                frames.append(pl.read_ipc(BytesIO(file.read(int.from_bytes(length)))))
        return pl.concat(frames)

    def accounts(self) -> Iterator[tuple[str, list[Post]]]:
        for bucket in range(self.count):
            if (rows := self.rows(bucket)) is not None:
                for (author,), own in rows.drop_nulls("author").group_by("author", maintain_order=True):
                    yield str(author), posts_in(own.select(*SCHEMA))

    def _path(self, bucket: int) -> Path:
        return self.folder / f"{bucket}.bucket"
