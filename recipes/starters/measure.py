"""Measure a starter on test splits: python measure.py {bio,headline} DATA.

Scores go to standard output. Every output goes to standard error, for reading.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import polars as pl
from bio_corpus import HELD_OUT_SOURCE, read_table, splits_of

import byline
from byline.evaluation.rouge import rouge
from byline.posts import by_author
from byline.text.words import words
from byline.training.splits import split_by_time

ACCOUNTS = 80
POSTS = {"tech_articles": 150, "reddit": 60}
RECITED_WORDS = 8


def report(name: str, outputs: Sequence[str], references: Sequence[str]) -> None:
    print(
        f"| {name} | " + " | ".join(f"{score:.1f}" for score in rouge(outputs, references).values()) + " |", flush=True
    )


def runs(texts: Iterable[str]) -> set[tuple[str, ...]]:
    return {
        tuple(found[start : start + RECITED_WORDS])
        for found in map(words, texts)
        for start in range(len(found) - RECITED_WORDS + 1)
    }


def report_recitation(written: Sequence[tuple[str, Sequence[str]]], training: Iterable[str]) -> None:
    """`written` pairs each output with the texts that it was written from, which it may quote."""
    known = runs(training)
    recited = [text for text, inputs in written if (runs([text]) & known) - runs(inputs)]
    print(f"{len(recited)} of {len(written)} outputs hold {RECITED_WORDS} words in a row of training text: {recited}")


def measure_bios(data: Path) -> None:
    profiles = read_table(data, "profiles")
    splits = splits_of(profiles)
    real = dict(profiles.filter(pl.col("source") != HELD_OUT_SOURCE).select("author", "bio").iter_rows())
    histories = by_author(post for path in sorted(data.glob("bios/*-posts.parquet")) for post in byline.read(path))
    writer, written = byline.Writer(), {}
    for author in Random(0).sample(sorted(author for author in real if splits[author] == "test"), ACCOUNTS):
        try:
            written[author] = [each.text for each in writer.bios(histories[author])]
        except byline.BylineError as error:
            print(f"{author} was refused: {error}")
        print(author, written.get(author), file=sys.stderr)
    references = [real[author] for author in written]
    report("Another account's bio", references[1:] + references[:1], references)
    report("The starter", [texts[0] for texts in written.values()], references)
    print(f"{sum(len(texts) == 5 for texts in written.values())} of {ACCOUNTS} accounts got five bios")
    report_recitation(
        [(text, [post.text for post in histories[author]]) for author, texts in written.items() for text in texts],
        (post.text for author in real if splits[author] == "train" for post in histories[author]),
    )


def measure_headlines(data: Path) -> None:
    writer = byline.Writer()
    written: list[tuple[str, Sequence[str]]] = []
    training: list[str] = []
    for name, count in POSTS.items():
        posts = byline.read(data / "headlines" / f"{name}.parquet")
        histories, placed = by_author(posts), list(zip(posts, split_by_time(posts), strict=True))
        training += [f"{post.title}\n{post.text}" for post, split in placed if split == "train"]
        chosen = Random(0).sample([post for post, split in placed if split == "test" and post.title], count)
        titles = [post.title for post in chosen]
        report(f"{name}: the first 12 words", [" ".join(post.text.split()[:12]) for post in chosen], titles)
        for given in ("the draft alone", "with history", "with history and trends"):
            firsts = []
            for post in chosen:
                history = histories[post.author] if "history" in given else None
                trends = [each for each in posts if each.community == post.community] if "trends" in given else None
                (best,) = writer.headlines(post.text, history=history, trends=trends, at=post.time, n=1)
                firsts.append(best.text)
                written.append((best.text, [post.text, *best.evidence["earlier_headlines"]]))
                print(post.id, given, repr(best.text), "for", repr(post.title), file=sys.stderr)
            report(f"{name}: {given}", firsts, titles)
    report_recitation(written, training)


if __name__ == "__main__":
    {"bio": measure_bios, "headline": measure_headlines}[sys.argv[1]](Path(sys.argv[2]))
