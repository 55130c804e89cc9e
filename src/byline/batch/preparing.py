"""The pass over the input that comes before any writing: posts into buckets, and trends into one small file."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import polars as pl
from xxhash import xxh3_128

from byline.batch.job import BatchJob
from byline.errors import BylineError
from byline.headlines.trends import SavedTrends
from byline.sources.containers import files_at
from byline.sources.files import opening
from byline.sources.hints import Hints
from byline.sources.posts_table import PostsTable
from byline.sources.reading import stream_sources
from byline.storing import write_whole

_BLOCK = 2**22


def digest_and_size(paths: Sequence[Path]) -> tuple[str, int]:
    """By content, so that a copy or a move of the input is the same input."""
    digest, size = xxh3_128(), 0
    for path in paths:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise BylineError(
                f"{path} can be read only once, so a batch on it could not be resumed. Save it to a file."
            )
        for member in files_at(path):
            # A name inside a folder can hold a column, or mark a file as private.
            digest.update(f"{member.path.partition('/')[2] * path.is_dir()}\0{member.size}\0".encode(errors="replace"))
            size += member.size
            with opening(path), member.open() as file:
                while block := file.read(_BLOCK):
                    digest.update(block)
    return digest.hexdigest(), size


def prepared(job: BatchJob, corpus: Sequence[Path], trends: Path | None, hints: Hints) -> int:
    """Returns the number of rows that the batch will have. A pass that was cut off starts again."""
    record = job.record
    if record.exists() and (stored := json.loads(record.read_bytes()))["fingerprint"] == job.fingerprint:
        return int(stored["rows"])
    for stale in job.work.glob("*.bucket"):
        stale.unlink()
    record.unlink(missing_ok=True)
    _prepare_trends(trends, job.trends, hints)
    count = 0
    for _, table in stream_sources(corpus, hints):
        rows = _with_left_out(table).with_row_index("row", count).cast({"row": pl.Int64})
        count += len(rows)
        job.buckets.add(rows if job.options.job == "headline" else rows.drop_nulls("author"))
    if job.options.job == "bio":
        every = map(job.buckets.rows, range(job.bucket_count))
        if not (count := sum(rows["author"].n_unique() for rows in every if rows is not None)):
            raise BylineError("These posts name no author, so they have no accounts. For one person, use `byline bio`.")
    write_whole(record, json.dumps({"fingerprint": job.fingerprint, "rows": count}).encode())
    return count


def _with_left_out(table: PostsTable) -> pl.DataFrame:
    """A table's row that is no public post keeps only its id and its author, so that it can be given an error."""
    others = table.rows.with_row_index("place").filter(~pl.col("place").is_in(table.kept.implode()))
    others = others.select("place", pl.col("id", "author").str.strip_chars().replace("", None))
    others = others.filter(pl.any_horizontal(pl.col("id", "author").is_not_null()))
    posts = table.frame().with_columns(place=table.kept.cast(others["place"].dtype))
    return pl.concat([posts, others], how="diagonal").sort("place").drop("place")


def _prepare_trends(source: Path | None, target: Path, hints: Hints) -> None:
    if source is None:
        target.unlink(missing_ok=True)
    elif SavedTrends.at_path(source):
        shutil.copyfile(source, target)
    else:
        # --column names the corpus's columns, which this source need not have.
        blocks = (table.frame() for _, table in stream_sources([source], hints, check_columns=False))
        titles = pl.concat(
            block.drop_nulls("title").select("time", "community", pl.col("title") + "") for block in blocks
        )
        if titles.is_empty():
            raise BylineError(f"{source} has no titles, so it gives no trends. Give recent headlines, or no --trends.")
        titles.write_parquet(target)
