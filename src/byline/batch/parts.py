"""The output's Parquet files. They are the only record of what is done, so no kill can make the two disagree."""

from collections.abc import Sequence
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl

from byline.batch.job import DONE, WORK, BatchJob
from byline.errors import BylineError
from byline.model.settings import Job
from byline.orders import Outcome
from byline.storing import replacing

_MARK = "byline_batch"
_EVIDENCE = {
    "bio": ("interests", "topic_words", "posts", "method"),
    "headline": ("earlier_headlines", "buzzwords", "habits", "method"),
}


def schema_of(job: Job) -> dict[str, Any]:
    evidence = pl.Struct({name: pl.List(pl.String) for name in _EVIDENCE[job]})
    suggestion = pl.Struct({"text": pl.String, "score": pl.Float64, "length": pl.Int64, "evidence": evidence})
    own = {"id": pl.String} if job == "headline" else {}
    return own | {"author": pl.String, "suggestions": pl.List(suggestion), "error": pl.String, "row": pl.Int64}


def outcome_fields(found: Outcome | BylineError) -> dict[str, Any]:
    if isinstance(found, BylineError):
        return {"suggestions": [], "error": str(found)}
    return {"suggestions": list(map(asdict, found)), "error": None}


def write_part(job: BatchJob, bucket: int, rows: Sequence[dict[str, Any]]) -> None:
    """Named by a row that no other part has."""
    frame = pl.DataFrame(rows, schema_of(job.options.job))
    frame.write_parquet(content := BytesIO(), metadata={_MARK: job.fingerprint})
    with replacing(job.output / f"part-{bucket:05}-{rows[0]['row']:010}.parquet", job.work) as partial:
        partial.write_bytes(content.getvalue())


def finished_rows(job: BatchJob, bucket: int) -> set[int]:
    parts = list(job.output.glob(f"part-{bucket:05}-*.parquet"))
    return set(pl.read_parquet(parts, columns=["row"], glob=False)["row"]) if parts else set()


def tally(output: Path) -> tuple[int, int]:
    """How many rows there are, and how many have an error."""
    if not (parts := list(output.glob("part-*.parquet"))):
        return 0, 0
    rows, errors = (
        pl.scan_parquet(parts, glob=False).select(pl.len(), pl.count("error")).collect(engine="streaming").row(0)
    )
    return rows, errors


def check_output(job: BatchJob) -> None:
    """Refuse a folder that holds anything but this batch's parts."""
    if job.output.exists() and not job.output.is_dir():
        raise BylineError(f"{job.output} is a file. Give -o a folder.")
    for path in job.output.iterdir() if job.output.exists() else ():
        if path.name in (WORK, DONE) or path.name.startswith("."):
            continue
        if not path.match("part-*.parquet"):
            raise BylineError(f"{job.output} holds {path.name}, which is no part of a batch. Give -o another folder.")
        try:
            mark = pl.read_parquet_metadata(path).get(_MARK)
        except pl.exceptions.PolarsError:
            raise BylineError(f"{path} is damaged. Delete it, and the same command writes its rows again.") from None
        if mark != job.fingerprint:
            raise BylineError(
                f"{job.output} was made from other input, settings, model or version of Byline. "
                "Repeat that command to finish it, or give -o another folder."
            )
