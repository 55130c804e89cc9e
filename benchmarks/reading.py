"""Time the reading of large tables and a large archive: python benchmarks/reading.py [tables] [archive] [posts]"""

import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl

import byline
from byline.posts import in_time_order, of_one_author

EXAMPLES = Path(__file__).parent.parent / "examples"
ROWS = 1_000_000
RUNS = 5
MEDIA_FILES, MEDIA_BYTES, TWEETS = 10_000, 500_000, 100_000
MEASURED_ALONE = """
import re, sys, time
started = time.perf_counter()
import byline
count = len(byline.read(sys.argv[1]))
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1000
print(f"{count:,} posts in {time.perf_counter() - started:.1f} s and {peak:.0f} MB")
"""


def seconds(work: Callable[[], object], runs: int = RUNS) -> float:
    """The best run, which other work on the machine disturbs least."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def made_up_posts(count: int) -> pl.DataFrame:
    """Two example posts make each text. One row in fifty is a retweet, which is left out."""
    row, texts = pl.int_range(count), pl.read_csv(EXAMPLES / "posts.csv")["text"]
    first, second = (pl.lit(texts.sample(count, with_replacement=True, seed=seed)) for seed in (0, 1))
    return pl.select(
        id=pl.format("p{}", row),
        author=pl.format("writer{}", row % 1000),
        time=pl.datetime(2010, 1, 1, time_zone="UTC") + pl.duration(minutes=row),
        title=pl.format("Notes {}", row),
        text=pl.format(
            "{}{} {} {}", pl.when(row % 50 == 0).then(pl.lit("RT @ann: ")).otherwise(pl.lit("")), first, row, second
        ),
        likes=row % 977,
    )


def tables(scratch: Path) -> None:
    posts = made_up_posts(ROWS)
    spelled = posts.with_columns(pl.col("time").dt.to_string("%Y-%m-%dT%H:%M:%SZ"))
    kinds = {
        "parquet": (posts.write_parquet, pl.read_parquet),
        "csv": (spelled.write_csv, pl.read_csv),
        "jsonl": (spelled.write_ndjson, pl.read_ndjson),
        "json": (spelled.write_json, pl.read_json),
        # A tenth of the rows, since writing a workbook takes minutes.
        "xlsx": (spelled.head(ROWS // 10).write_excel, pl.read_excel),
    }
    print("| Table | polars | `byline.read` | Ratio |")
    for suffix, (write, load) in kinds.items():
        path = scratch / f"posts.{suffix}"
        write(path)
        alone, ours = seconds(partial(load, path)), seconds(partial(byline.read, path))
        print(f"| {suffix} | {alone:.2f} | {ours:.2f} | {ours / alone:.1f} |", flush=True)
        path.unlink()


def posts(scratch: Path) -> None:
    path = scratch / "one.parquet"
    made_up_posts(ROWS // 10).with_columns(author=pl.lit("ann")).write_parquet(path)
    print(f"Reading and iterating {ROWS // 10:,} rows: {seconds(lambda: list(byline.read(path))):.2f} s")
    read = byline.read(path)
    print(f"of_one_author: {seconds(partial(of_one_author, read, 'ann')):.3f} s")
    print(f"in_time_order: {seconds(partial(in_time_order, read)):.3f} s")


class SparseFile:
    """Leaves a hole where zeros are written, so that the archive takes little room."""

    def __init__(self, file: object) -> None:
        self._file = file

    def write(self, content: bytes) -> int:
        if len(content) == MEDIA_BYTES:
            self._file.seek(MEDIA_BYTES, 1)
            return MEDIA_BYTES
        return self._file.write(content)

    def __getattr__(self, name: str) -> object:
        return getattr(self._file, name)


def archive(scratch: Path) -> None:
    entities = {"hashtags": [], "symbols": [], "user_mentions": [], "urls": []}
    rows = made_up_posts(TWEETS).select("text", pl.col("time").dt.to_string("%a %b %d %H:%M:%S +0000 %Y")).rows()
    tweets = [
        {"tweet": {"id_str": str(10**18 + n), "full_text": f"{text} 🐝", "created_at": time, "entities": entities}}
        for n, (text, time) in enumerate(rows)
    ]
    path = scratch / "archive.zip"
    with path.open("wb") as file, zipfile.ZipFile(SparseFile(file), "w") as packed:
        for number in range(MEDIA_FILES):
            packed.writestr(f"data/tweets_media/{number}.mp4", bytes(MEDIA_BYTES))
        script = "window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2, ensure_ascii=False)
        packed.writestr("data/tweets.js", script, zipfile.ZIP_DEFLATED)
    print(f"A {path.stat().st_size / 1e9:.1f} GB X archive, in a new process: ", end="", flush=True)
    subprocess.run([sys.executable, "-c", MEASURED_ALONE, path], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in (tables, posts, archive):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(folder))
