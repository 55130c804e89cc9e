"""Time both jobs through the command line and Python, on small and large inputs: python benchmarks/timings.py"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import polars as pl

import byline

EXAMPLES = Path(__file__).parent.parent / "examples"
LARGE = 100_000
RUNS = 3


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "byline", *map(str, arguments)], check=True, capture_output=True)


def enlarged(table: pl.DataFrame, path: Path) -> Path:
    """The table's rows drawn again and again, an hour apart."""
    hours = pl.datetime(2010, 1, 1) + pl.duration(hours=pl.int_range(LARGE))
    table.sample(LARGE, with_replacement=True, seed=0).with_columns(time=hours).write_csv(path)
    return path


def main(scratch: Path) -> None:
    writer, draft = byline.Writer(), EXAMPLES / "draft.md"
    posts, blog = EXAMPLES / "posts.csv", EXAMPLES / "blog.jsonl"
    sizes = {
        "the examples": (posts, blog),
        f"{LARGE:,} posts": (
            enlarged(pl.read_csv(posts), scratch / "posts.csv"),
            enlarged(pl.read_ndjson(blog), scratch / "blog.csv"),
        ),
    }
    for size, (history, titled) in sizes.items():
        jobs = {
            "bios": (partial(command, "bio", history), partial(writer.bios, history)),
            "headlines": (
                partial(command, "headline", draft, "--history", titled, "--trends", titled),
                partial(writer.headlines, draft.read_text(), history=titled, trends=titled),
            ),
        }
        for job, (cold, warm) in jobs.items():
            print(f"| Five {job}, {size} | {seconds(cold):.1f} | {seconds(warm):.1f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
