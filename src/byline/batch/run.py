"""One batch, from a corpus to a folder of parts."""

import logging
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from byline.batch.job import DONE, BatchJob
from byline.batch.parts import check_output, tally
from byline.batch.preparing import digest_and_size, prepared
from byline.batch.worker import Worker
from byline.caching import key_of
from byline.errors import BylineError, counted
from byline.model.settings import Job, Precision
from byline.orders import Options
from byline.progress import progress_bar
from byline.sources.buckets import Buckets
from byline.sources.hints import DateOrder, Hints
from byline.sources.locations import Location, paths_of
from byline.suggestions.wishes import Subjects
from byline.writer import Writer

log = logging.getLogger(__name__)


def write_batch(
    job: Job,
    corpus: Location | Sequence[Location],
    output: Location,
    *,
    model: Location | None = None,
    trends: Location | None = None,
    platform: str | None = None,
    n: int = 5,
    avoid: Subjects = None,
    precision: Precision = "int8",
    ray: str | None = None,
    dates: DateOrder | None = None,
    columns: Mapping[str, str] | None = None,
) -> Path:
    """Write suggestions for every account, or every post, to Parquet files in the folder `output`.

    After any interruption, the same call keeps the finished parts and writes the rest. `ray` is a cluster's address,
    or "local" for one on this machine.
    """
    options, hints = Options.of(job, platform, n, avoid=avoid), Hints(dates, columns or {})
    if trends is not None and job == "bio":
        raise BylineError("--trends is for headlines. Leave it out.")
    if ray is not None:
        from byline.batch.cluster import fill_on_ray
    folder = Writer.for_job(job, model, precision=precision).folder(job)
    paths, sources = paths_of(corpus), paths_of([] if trends is None else trends)
    output = Path(output).expanduser().resolve()
    if any(output.is_relative_to(path.resolve()) for path in (*paths, *sources)):
        raise BylineError(f"{output} is inside the input, and would be read as part of it. Give -o another folder.")
    digest, size = digest_and_size(paths)
    limit = options.limit.most, options.limit.length.__name__, options.limit.most_bytes
    settings = job, limit, n, options.wishes, precision, dates, sorted(hints.columns.items())
    fingerprint = key_of(version("byline"), digest, digest_and_size(sources), settings, folder.identity()).hex()
    batch = BatchJob(output, fingerprint, Buckets.count_for(size), options, folder.path.resolve(), precision)
    check_output(batch)
    with _working_on(batch):
        total = prepared(batch, paths, next(iter(sources), None), hints)
        if (done := tally(output)[0]) < total:
            (output / DONE).unlink(missing_ok=True)
            log.info("Writing %s%s.", counted(total - done, "row"), f", and keeping {done:,}" * bool(done))
            with progress_bar(f"{job}s") as show:
                for count in _fill_here(batch) if ray is None else fill_on_ray(batch, ray):
                    done += count
                    show(done / total, f"{done:,} of {total:,}")
        rows, errors = tally(output)
        if rows != total:
            raise BylineError(f"{output} has {rows:,} rows, and should have {total:,}. Give -o a new folder.")
        (output / DONE).touch()
    shutil.rmtree(batch.work)
    log.info("%s has all %s. With an error: %s.", output, counted(rows, "row"), f"{errors:,}")
    return output


def _fill_here(batch: BatchJob) -> Iterator[int]:
    worker = Worker(batch)
    return (count for bucket in range(batch.bucket_count) for count in worker.fill(bucket))


@contextmanager
def _working_on(batch: BatchJob) -> Iterator[None]:
    batch.work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(batch.work / "batch.lock", timeout=0):
            # Another batch may have finished here since the first check.
            check_output(batch)
            yield
    except Timeout:
        raise BylineError(
            f"Another batch is writing to {batch.output}. Wait for it, or give -o another folder."
        ) from None
    except OSError as error:
        raise BylineError(
            f"{batch.output} cannot be written ({error.strerror or error}). The finished parts are kept: "
            "free some space, and run the same command again."
        ) from error
    except BylineError:
        # A mistake in the input leaves no copy of it behind.
        if not batch.record.exists():
            shutil.rmtree(batch.work)
            with suppress(OSError):
                batch.output.rmdir()
        raise
