"""Learn the popularity ranker: python popularity.py -o FILE --posts TABLE... --pairs TABLE..."""

import argparse
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import product
from pathlib import Path
from statistics import NormalDist, fmean
from typing import Any

import numpy as np
import polars as pl
import torch

import byline
from byline.headlines.popularity import WORD_PREFIX, Popularity, features, weighted_sum
from byline.text.words import main_script, words
from byline.training.splits import Split, split_by_time

# Most like the ranker's job first: only click pairs hold the story fixed. The first kind with enough pairs decides.
KINDS = CLICKS, SAME_AUTHOR, SAME_COMMUNITY = "clicks", "likes_same_author", "likes_same_community"
SPLIT_NAMES: dict[str, Split] = {"train": "train", "val": "validation", "validation": "validation", "test": "test"}
FEWEST_PAIRS = 30
FEWEST_AUTHORS_OF_A_WORD = 5
FEWEST_POSTS_IN_A_WEEK = 5
CLEAR_GAP_IN_STANDING = 0.3
CLEAR_GAP_IN_LIKES = 3
# An author's level is drawn towards the middle as if by this many ordinary posts.
ORDINARY_POSTS = 2
PENALTIES = (0.001, 0.003, 0.01, 0.03)
SHARES_OF_LIKES = (0.1, 0.25, 0.5)
Z_95 = NormalDist().inv_cdf(0.975)

features_of = cache(features)


@dataclass(frozen=True)
class Pair:
    winner: str
    loser: str
    kind: str
    split: Split
    ties: tuple[str, ...]  # Pairs that share one of these authors or headlines are not independent.


@dataclass(frozen=True)
class Settings:
    penalty: float
    share_of_likes: float
    function_words: bool


def standings(path: Path) -> pl.DataFrame:
    """Each post's rank by likes in its community and week, from -0.5 to 0.5, and that less its author's usual rank."""
    posts = byline.read(path)
    rows = [
        (post.title, post.author, post.community or "", post.time, post.likes, split)
        for post, split in zip(posts, split_by_time(posts), strict=True)
        if post.title and post.author and post.time and post.likes is not None and main_script(post.title) == "Latin"
    ]
    if not rows:
        raise byline.BylineError(f"{path} has no post with an English title, an author, a time and likes.")
    week = ("community", "week", "split")
    standing, in_training = pl.col("standing"), pl.col("split") == "train"
    # Only the author's other training posts count, so no held-out like reaches a training pair.
    others_total = (standing * in_training).sum().over("author") - standing * in_training
    others = in_training.sum().over("author") - in_training
    return (
        pl.DataFrame(rows, ["title", "author", "community", "time", "likes", "split"], orient="row")
        .sort("time", maintain_order=True)
        .unique("title", keep="first", maintain_order=True)
        .with_columns(week=pl.col("time").dt.truncate("1w"))
        .filter(pl.len().over(week) >= FEWEST_POSTS_IN_A_WEEK)
        .with_columns(standing=((pl.col("likes").rank() - 0.5) / pl.len()).over(week) - 0.5)
        .with_columns(above_usual=standing - others_total / (others + ORDINARY_POSTS))
    )


def like_pairs(posts: pl.DataFrame) -> Iterator[Pair]:
    yield from matched(posts, SAME_AUTHOR, ["author", "community", "split"], "standing")
    # With one post an author, no two of these pairs share an author.
    one_each = posts.sample(fraction=1, shuffle=True, seed=0).unique(["author", "split"], keep="first")
    yield from matched(one_each.sort("time", "title"), SAME_COMMUNITY, ["community", "week", "split"], "above_usual")


def matched(posts: pl.DataFrame, kind: str, shared: list[str], measure: str) -> Iterator[Pair]:
    """Pairs of posts that agree on the `shared` columns and clearly differ in `measure`. No post is used twice."""
    chance = random.Random(0)
    for group in posts.filter(pl.len().over(shared) > 1).partition_by(shared):
        waiting = group.to_dicts()
        chance.shuffle(waiting)
        while waiting:
            post = waiting.pop()
            for place, other in enumerate(waiting):
                winner, loser = (post, other) if post[measure] > other[measure] else (other, post)
                gap, more_likes = winner[measure] - loser[measure], winner["likes"] - loser["likes"]
                if gap >= CLEAR_GAP_IN_STANDING and abs(more_likes) >= CLEAR_GAP_IN_LIKES:
                    yield Pair(winner["title"], loser["title"], kind, post["split"], (post["author"], other["author"]))
                    del waiting[place]
                    break


def click_pairs(path: Path) -> Iterator[Pair]:
    table = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path, infer_schema=False)
    if missing := {"winner", "loser", "split"} - set(table.columns):
        raise byline.BylineError(f"{path} lacks the columns {sorted(missing)}.")
    for winner, loser, split in table.select("winner", "loser", "split").drop_nulls(["winner", "loser"]).iter_rows():
        if split not in SPLIT_NAMES:
            raise byline.BylineError(f"{path} has the split {split!r}. Use train, validation or test.")
        yield Pair(winner, loser, CLICKS, SPLIT_NAMES[split], (" ".join(words(winner)), " ".join(words(loser))))


def common_words(tables: Iterable[pl.DataFrame]) -> list[str]:
    """The word features that enough authors use in training posts. Click pairs name no author, so they add none."""
    authors: dict[str, set[str]] = defaultdict(set)
    for table in tables:
        for title, author in table.filter(split="train").select("title", "author").iter_rows():
            for name in features_of(title):
                authors[name].add(author)
    common = (name for name, users in authors.items() if len(users) >= FEWEST_AUTHORS_OF_A_WORD)
    return sorted(name for name in common if name.startswith(WORD_PREFIX))


def differences(pairs: Sequence[Pair], names: Sequence[str]) -> torch.Tensor:
    columns = {name: column for column, name in enumerate(names)}
    matrix = np.zeros((len(pairs), len(names)))
    for row, pair in zip(matrix, pairs, strict=True):
        for headline, sign in ((pair.winner, 1), (pair.loser, -1)):
            for name, value in features_of(headline).items():
                if name in columns:
                    row[columns[name]] += sign * value
    return torch.from_numpy(matrix)


def fit(training: Sequence[Pair], vocabulary: Sequence[str], settings: Settings) -> dict[str, float]:
    """Logistic regression on the winner's features less the loser's."""
    seen = {name for pair in training for headline in (pair.winner, pair.loser) for name in features_of(headline)}
    names = sorted(name for name in seen if not name.startswith(WORD_PREFIX))
    names += vocabulary if settings.function_words else []
    inputs, clicked = differences(training, names), torch.tensor([pair.kind == CLICKS for pair in training])
    share = settings.share_of_likes
    importance = torch.where(clicked, (1 - share) / clicked.sum(), share / (~clicked).sum())
    weights = torch.zeros(len(names), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        errors = torch.nn.functional.softplus(-inputs @ weights)
        total = (importance * errors).sum() + settings.penalty / 2 * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}


def margins(weights: Mapping[str, float], pairs: Sequence[Pair]) -> np.ndarray:
    sums = [[weighted_sum(weights, features_of(text)) for text in (pair.winner, pair.loser)] for pair in pairs]
    return np.array([winner - loser for winner, loser in sums]).round(9)


def clusters(pairs: Sequence[Pair]) -> np.ndarray:
    """A number for each pair, which is the same for pairs that any chain of ties joins."""
    leader = {tie: tie for pair in pairs for tie in pair.ties}

    def head(tie: str) -> str:
        while leader[tie] != tie:
            leader[tie] = leader[leader[tie]]
            tie = leader[tie]
        return tie

    for pair in pairs:
        heads = [head(tie) for tie in pair.ties]
        leader.update(dict.fromkeys(heads, heads[0]))
    return np.unique([head(pair.ties[0]) for pair in pairs], return_inverse=True)[1]


def measure(weights: Mapping[str, float], pairs: Sequence[Pair]) -> dict[str, Any]:
    """Pairwise accuracy, a draw counting as half, with a 95% Wilson interval corrected for clusters."""
    right, cluster = (np.sign(margins(weights, pairs)) + 1) / 2, clusters(pairs)
    accuracy, cluster_count = right.mean(), int(cluster.max()) + 1
    variance = np.square(np.bincount(cluster, right - accuracy)).sum() / len(pairs) ** 2
    # How many independent pairs these are worth. Where every cluster does alike, each counts as one.
    worth = min(len(pairs), accuracy * (1 - accuracy) / variance) if variance > 1e-12 else cluster_count
    middle = (accuracy * worth + Z_95**2 / 2) / (worth + Z_95**2)
    half = Z_95 * np.sqrt(worth * accuracy * (1 - accuracy) + Z_95**2 / 4) / (worth + Z_95**2)
    interval = [round(float(end), 4) for end in (middle - half, middle + half)]
    return {"accuracy": round(float(accuracy), 4), "interval": interval, "pairs": len(pairs), "clusters": cluster_count}


def of_kind(pairs: Iterable[Pair], kind: str, split: Split) -> list[Pair]:
    return [pair for pair in pairs if (pair.kind, pair.split) == (kind, split)]


def held_out_loss(weights: Mapping[str, float], pairs: Sequence[Pair]) -> float:
    """The log loss, with clicks and likes counting equally."""
    losses, clicked = np.logaddexp(0, -margins(weights, pairs)), np.array([pair.kind == CLICKS for pair in pairs])
    return fmean(losses[source].mean() for source in (clicked, ~clicked) if source.any())


def learn(pairs: Sequence[Pair], vocabulary: Sequence[str]) -> dict[str, Any]:
    """The ranker's file. The test pairs are scored once, after every choice is made."""
    training, validation = ([pair for pair in pairs if pair.split == split] for split in ("train", "validation"))
    decided_by = next((kind for kind in KINDS if len(of_kind(pairs, kind, "test")) >= FEWEST_PAIRS), None)
    if decided_by is None or min(len(training), len(validation)) < FEWEST_PAIRS:
        raise byline.BylineError(f"Too few pairs: each split needs {FEWEST_PAIRS}, and those for testing of one kind.")
    grid = [Settings(*choice) for choice in product(PENALTIES, SHARES_OF_LIKES, (False, True))]
    fitted = {settings: fit(training, vocabulary, settings) for settings in grid}
    settings = min(grid, key=lambda settings: held_out_loss(fitted[settings], validation))
    weights = fitted[settings]
    sums = (weighted_sum(weights, features_of(text)) for pair in training for text in (pair.winner, pair.loser))

    def measured(split: Split) -> dict[str, Any]:
        return {kind: measure(weights, held_out) for kind in KINDS if (held_out := of_kind(pairs, kind, split))}

    return {
        "decided_by": decided_by,
        "test": measured("test"),
        "validation": measured("validation"),
        "training_pairs": {kind: len(of_kind(pairs, kind, "train")) for kind in KINDS},
        "settings": asdict(settings),
        "centre": round(fmean(sums), 3),
        "weights": weights,
    }


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    for option, columns in (("--posts", "title, author, time, likes, community"), ("--pairs", "winner, loser, split")):
        parser.add_argument(option, type=Path, nargs="+", action="extend", default=[], metavar="TABLE", help=columns)
    options = parser.parse_args(arguments)
    try:
        tables = [standings(path) for path in options.posts]
        pairs = [pair for table in tables for pair in like_pairs(table)]
        pairs += [pair for path in options.pairs for pair in click_pairs(path)]
        ranker = learn(pairs, common_words(tables))
        options.output.write_text(json.dumps(ranker, indent=1) + "\n", encoding="utf-8")
    except (byline.BylineError, OSError, pl.exceptions.PolarsError) as error:
        sys.exit(str(error))
    for kind, result in ranker["test"].items():
        low, high = result["interval"]
        print(f"{kind}: {result['accuracy']:.1%} ({low:.1%} to {high:.1%}) on {result['pairs']:,} test pairs")
    verdict = "beats chance" if Popularity.load(options.output).beats_chance else "is not shown to beat chance"
    print(f"By {ranker['decided_by']}, the ranker {verdict}.")


if __name__ == "__main__":
    main()
