"""Time and memory on generated corpora of the papers' sizes: python benchmarks/scale.py FOLDER [TASK...].

Each task runs in a process of its own, at a tenth of its size and then whole. FOLDER keeps the corpora.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from speed import peak_megabytes, process
from using import fiction

_ROWS_IN_A_FILE = 200_000
_WEEKS = 150


def words(count: int, length: int, random: np.random.Generator) -> pl.Series:
    """Texts of `length` words, drawn as often as the fictional blogs use them."""
    pool = pl.Series([word for post in fiction("blogs") for word in post["text"].split()])
    return pool.gather(random.integers(len(pool), size=count * length)).reshape((count, length)).arr.join(" ")


def generate(folder: Path, posts: int, authors: int, length: int, titled: bool) -> None:
    """An author's posts are spread over all the files."""
    folder.mkdir(parents=True)
    random = np.random.default_rng(0)
    for start in range(0, posts, _ROWS_IN_A_FILE):
        count = min(_ROWS_IN_A_FILE, posts - start)
        seconds = 1_600_000_000 + random.integers(_WEEKS * 7 * 86_400, size=count)
        rows = pl.DataFrame(
            {"author": random.integers(authors, size=count), "time": seconds, "likes": random.geometric(0.05, count)}
        )
        rows = rows.with_columns(pl.col("author").cast(pl.String), text=words(count, length, random))
        (rows.with_columns(title=words(count, 8, random)) if titled else rows).write_parquet(
            folder / f"{start}.parquet"
        )
    pl.DataFrame({"author": map(str, range(authors)), "bio": words(authors, 16, random)}).write_parquet(
        folder.with_suffix(".bios")
    )


def prepare(job: str, folder: Path) -> None:
    """All that training does before its first update, but for embedding."""
    from byline.bios.vocabulary import build_vocabulary
    from byline.caching import keeping_in
    from byline.sources.hints import Hints
    from byline.training.dataset import Dataset
    from byline.training.presets import choose_settings
    from byline.training.rows import SeenRows

    with tempfile.TemporaryDirectory() as cache, keeping_in(Path(cache)):
        profiles = folder.with_suffix(".bios") if job == "bio" else None
        dataset = Dataset.read(job, folder, profiles, choose_settings(job, "default", [], {}), Hints())
        SeenRows.of(dataset)
        if job == "bio":
            build_vocabulary((account.history.uses for account in dataset.examples["train"]), 10_000, 5)
        else:
            for example in dataset.examples["train"][:1_000]:
                example.brief()


def report(folder: Path) -> None:
    import byline

    byline.analyse(folder).html()


def sort_for_a_batch(folder: Path) -> None:
    from byline.batch.job import BatchJob
    from byline.batch.preparing import digest_and_size, prepared
    from byline.orders import Options
    from byline.sources.buckets import Buckets
    from byline.sources.hints import Hints

    with tempfile.TemporaryDirectory() as output:
        digest, size = digest_and_size([folder])
        job = BatchJob(Path(output), digest, Buckets.count_for(size), Options.of("bio"), Path(), "int8")
        job.work.mkdir()
        prepared(job, [folder], None, Hints())


# Posts, authors, words in a text, and whether there are titles.
TWEETS, HEADLINED, A_MILLION = (
    (10_200_000, 176_000, 22, False),
    (1_700_000, 42_000, 150, True),
    (1_000_000, 25_000, 60, True),
)
TASKS: dict[str, tuple[Callable[[Path], None], tuple[int, int, int, bool]]] = {
    "report": (report, A_MILLION),
    "train-headline": (partial(prepare, "headline"), HEADLINED),
    "train-bio": (partial(prepare, "bio"), TWEETS),
    "batch-bio": (sort_for_a_batch, TWEETS),
}


def measured(task: str, folder: Path) -> tuple[float, float, float]:
    started = time.perf_counter()
    TASKS[task][0](folder)
    return time.perf_counter() - started, time.process_time(), peak_megabytes()


if __name__ == "__main__":
    print("| Task | Posts | Seconds | CPU seconds | Peak MB |\n| --- | --- | --- | --- | --- |")
    for task in sys.argv[2:] or TASKS:
        posts, authors, *shape = TASKS[task][1]
        for part in (10, 1):
            if not (corpus := Path(sys.argv[1]) / f"posts-{posts // part}").exists():
                with process() as worker:
                    worker.submit(generate, corpus, posts // part, authors // part, *shape).result()
            with process() as worker:
                figures = worker.submit(measured, task, corpus).result()
            print(
                f"| {task} | {posts // part:,} | " + " | ".join(f"{each:,.0f}" for each in figures) + " |", flush=True
            )
