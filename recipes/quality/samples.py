"""Seeded samples of the corpora. Settings are chosen on the validation split, and figures come from the test split."""

import argparse
import json
from pathlib import Path
from random import Random
from typing import NamedTuple

import polars as pl

import byline
from byline.posts import by_author, in_time_order
from byline.text.words import content_words
from byline.training.splits import Split, split_accounts, split_by_time

LEFT_OUT_CORPUS = "useperl"
LEAST_EARLIER = 3
FICTION = Path(__file__).parent.parent / "starters" / "accounts"


class Draft(NamedTuple):
    post: byline.Post
    history: list[byline.Post]  # Its author's strictly earlier posts with a title, oldest first.


class Account(NamedTuple):
    author: str
    source: str
    bio: str
    posts: list[byline.Post]


def drafts(corpus: Path, split: Split, count: int) -> list[Draft]:
    """Posts whose authors had published at least three headlines before."""
    posts = list(byline.read(corpus))
    titled = by_author(in_time_order(post for post in posts if post.title and post.time and post.author))
    chosen = [post for post, own in zip(posts, split_by_time(posts), strict=True) if own == split]
    Random(0).shuffle(chosen)
    found: list[Draft] = []
    for post in chosen:
        history = [each for each in titled.get(post.author, ()) if each.time < post.time]
        if post.title and content_words(post.text) and len(history) >= LEAST_EARLIER:
            found.append(Draft(post, history))
        if len(found) == count:
            break
    return found


def accounts(data: Path, split: Split) -> list[Account]:
    profiles = pl.concat(map(pl.read_parquet, sorted(data.glob("bios/*-profiles.parquet"))))
    splits = split_accounts([], dict(profiles.group_by("author").agg("bio").iter_rows()))
    histories = by_author(post for path in sorted(data.glob("bios/*-posts.parquet")) for post in byline.read(path))
    found = [
        Account(author, source, bio, histories[author])
        for author, source, bio in profiles.sort("author").select("author", "source", "bio").iter_rows()
        if splits[author] == split
    ]
    Random(0).shuffle(found)
    return found


def fictional_accounts(split: Split) -> list[Account]:
    """Those for testing were written apart from the training data, and with no sight of Byline's list of interests."""
    paths = [Path(__file__).with_name("accounts.jsonl")] if split == "test" else sorted(FICTION.glob("*.jsonl"))
    rows = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    splits = split_accounts((row["author"] for row in rows), {})
    return [
        Account(row["author"], "fiction", "", list(map(byline.Post, row["posts"])))
        for row in rows
        if split in ("test", splits[row["author"]])
    ]


def arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    parser.add_argument("data", type=Path, help="The public corpora.")
    parser.add_argument("work", type=Path, help="The folder that starters/corpora.py wrote. Results are added to it.")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--model", help="A model folder, in place of the starter.")
    return parser.parse_args()
