"""The whole product as people use it: five suggestions with their checks, from files."""

import csv
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
from made_up import EXAMPLES, Size, Work, text

import byline
from byline.model.settings import Job

_DRAFT = EXAMPLES / "draft.md"
_FICTION = EXAMPLES.parent / "recipes" / "starters"
_HISTORY = 50
_POSTS_OF_AN_ACCOUNT = 58  # The mean in the UTGED paper.


def tables(job: Job, posts: int | None, scratch: Path) -> tuple[Path, Path]:
    """A history and a source of trends: the examples, or one table of so many different posts, an hour apart."""
    if posts is None:
        return EXAMPLES / ("posts.csv" if job == "bio" else "blog.jsonl"), EXAMPLES / "trends.csv"
    path, start = scratch / f"{posts}.csv", datetime(2010, 1, 1, tzinfo=UTC)
    if not path.exists():
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = ((start + timedelta(hours=row), text(7, -row), text(20, row)) for row in range(posts))
            csv.writer(file).writerows([("time", "title", "text"), *rows])
    return path, path


def python(job: Job, posts: int | None, scratch: Path) -> Work:
    writer, (history, trends) = byline.Writer(), tables(job, posts, scratch)
    if job == "bio":
        return lambda _: writer.bios(history)
    return lambda _: writer.headlines(_DRAFT.read_text(), history=history, trends=trends)


def fiction(kind: str) -> list[dict]:
    paths = sorted((_FICTION / kind).glob("*.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def real_drafts(size: Size, seed: int) -> list[str]:
    """A post on a subject that the starter was not trained on. For a long draft, as many more as fill `size`."""
    held_out = [post["text"] for post in fiction("blogs") if post["author"][-2:] > "40"]
    return [" ".join(held_out[15 * seed :][: max(1, size.tokens_in // 125)])]


def whole_headlines(size: Size) -> Work:
    """Each call has a draft and a history that no cache has met."""
    writer, posts = byline.Writer(), [byline.Post(row["text"], title=row["titles"][0]) for row in fiction("blogs")]
    drafts, trends = [real_drafts(size, seed)[0] for seed in range(12)], byline.read(EXAMPLES / "trends.csv")
    return lambda seed: writer.headlines(drafts[seed], history=posts[_HISTORY * seed :][:_HISTORY], trends=trends)


def whole_bios(count: int) -> Work:
    """The posts are several accounts', so without a focus some rounds would be refused before any decoding."""
    writer, posts = byline.Writer(), [post for account in fiction("accounts") for post in account["posts"]]
    return lambda seed: writer.bios(posts[count * seed :][:count], focus="coffee")


def many_headlines(count: int) -> Work:
    writer, (history, trends) = byline.Writer(), tables("headline", None, EXAMPLES)
    paragraphs = _DRAFT.read_text().split("\n\n")
    drafts = [" ".join([*paragraphs[turn % len(paragraphs) :], *paragraphs]) for turn in range(count)]
    return lambda _: writer.many_headlines(drafts, history=history, trends=trends)


def command(job: Job, posts: int | None, scratch: Path) -> Work:
    history, trends = tables(job, posts, scratch)
    arguments = [history] if job == "bio" else [_DRAFT, "--history", history, "--trends", trends]
    return interpreter("-m", "byline", job, *arguments)


def batch(job: Job, rows: int, scratch: Path) -> Work:
    """The whole command, on a corpus of fictional posts that gives so many rows."""
    corpus = scratch / f"{job}.parquet"
    if job == "bio":
        texts = [post for account in fiction("accounts") for post in account["posts"]][: rows * _POSTS_OF_AN_ACCOUNT]
        posts = [{"author": str(row // _POSTS_OF_AN_ACCOUNT), "text": each} for row, each in enumerate(texts)]
    else:
        start = datetime(2025, 1, 1, tzinfo=UTC)
        posts = [
            {"author": post["author"], "title": post["titles"][0], "text": post["text"], "time": start + timedelta(row)}
            for row, post in enumerate(fiction("blogs")[:rows])
        ]
    pl.DataFrame(posts).write_parquet(corpus)
    command = ["-m", "byline", "batch", job, corpus, *["--trends", corpus] * (job == "headline")]
    return lambda seed: interpreter(*command, "-o", scratch / f"{job}-{seed}")(seed)


def interpreter(*arguments: object) -> Work:
    return lambda _: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
