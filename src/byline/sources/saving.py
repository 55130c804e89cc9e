"""Writing the posts table. Its columns and their spelling are a stored format, which later releases must open."""

import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO

import polars as pl

from byline.errors import BylineError, listing
from byline.sources.columns import POST_COLUMNS
from byline.sources.containers import files_at
from byline.sources.formulas import escaped
from byline.sources.hints import FIELDS
from byline.sources.tables import read_tables

_ISO_TIME = pl.col("time").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")


def _write_csv(rows: pl.DataFrame, file: IO[bytes]) -> None:
    # The byte order mark tells Excel that this is UTF-8. Quotes hold a cell together whatever it takes as separator.
    escaped(rows).with_columns(_ISO_TIME).write_csv(file, include_bom=True, quote_style="non_numeric")


_WRITERS: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
    ".parquet": lambda rows, file: rows.write_parquet(file),
    ".jsonl": lambda rows, file: rows.with_columns(_ISO_TIME).write_ndjson(file),
    ".csv": _write_csv,
}


def check_destination(path: Path, sources: Sequence[Path]) -> None:
    if path.suffix.lower() not in _WRITERS or path.is_dir():
        raise BylineError(
            f"Cannot write a posts table to {path}. Give a file that ends in one of: {listing(_WRITERS)}."
        )
    is_read = path.is_file() and any(path.resolve().is_relative_to(source.expanduser().resolve()) for source in sources)
    # A table that Byline wrote loses nothing by being written again. Any other may have more columns or private rows.
    if is_read and not _is_posts_table(path):
        raise BylineError(f"{path} is one of the sources, and would be lost. Give another name to -o.")


def _is_posts_table(path: Path) -> bool:
    return [tuple(table.header) for file in files_at(path) for table in read_tables(file, POST_COLUMNS)] == [FIELDS]


def write_table(rows: pl.DataFrame, path: Path) -> None:
    """Written beside its destination and then moved there, so that a failure leaves what was there before."""
    write, target = _WRITERS[path.suffix.lower()], path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".byline-", dir=target.parent) as scratch:
            new = Path(scratch, "table")
            with new.open("wb") as file:
                write(rows, file)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, new)
            new.replace(target)
    except (OSError, pl.exceptions.PolarsError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise BylineError(
            f"{path} cannot be written ({cause}). Give -o a place with room that you can write to."
        ) from None
