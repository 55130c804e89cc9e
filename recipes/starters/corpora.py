"""Write the tables that the shipped starters are trained on: python corpora.py DATA OUTPUT."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from byline.training.splits import Split, split_accounts

HERE = Path(__file__).parent


def read_table(data: Path, kind: str) -> pl.DataFrame:
    return pl.concat(pl.read_parquet(data / "bios" / f"{name}-{kind}.parquet") for name in ("social", "blogs"))


def read_fiction(kind: str) -> pl.DataFrame:
    return pl.concat(map(pl.read_ndjson, sorted((HERE / kind).glob("*.jsonl"))))


def splits_of(profiles: pl.DataFrame) -> dict[str, Split]:
    return split_accounts([], dict(profiles.group_by("author").agg("bio").iter_rows()))


def write_bio_tables(data: Path, output: Path) -> None:
    profiles = read_table(data, "profiles")
    # The fixed split follows the real bios, which training does not get. So an account is left out where it is only
    # a shared real bio that puts it in its split.
    fixed, alone = splits_of(profiles), split_accounts(profiles["author"], {})
    public = read_table(data, "posts").filter(
        pl.col("author").is_in([author for author in profiles["author"] if fixed[author] == alone[author]])
    )
    fictional = read_fiction("accounts").explode("posts").rename({"posts": "text"})
    posts = pl.concat([public, fictional], how="diagonal")
    paths = sorted((HERE / "bio-targets").glob("*.tsv"))
    targets = pl.concat(pl.read_csv(path, separator="\t", quote_char=None) for path in paths)
    # A bio that two accounts share would tie their splits together.
    wording = pl.col("bio").str.to_lowercase().str.replace_all(r"\W+", " ").str.strip_chars()
    targets = targets.filter(pl.col("author").is_in(posts["author"].unique().to_list()), wording.is_first_distinct())
    posts.write_parquet(output / "accounts.parquet")
    targets.write_parquet(output / "bio-targets.parquet")
    rated = pl.read_csv(HERE / "ratings.tsv", separator="\t", quote_char=None).unpivot(index="author").drop_nulls()
    rated = rated.select("author", subject=pl.col("value").str.split("; "), rating="variable").explode("subject")
    rated.write_parquet(output / "ratings.parquet")


def write_headline_tables(data: Path, output: Path) -> None:
    # A feed's entry is its title, a dash and its summary.
    parts = pl.col("text").str.splitn(" - ", 2).struct.rename_fields(["title", "body"])
    feeds = pl.read_parquet(data / "bios" / "blogs-posts.parquet").select("author", "time", parts).unnest("text")
    feeds.filter(~pl.col("body").str.contains("<")).write_parquet(output / "blog-feeds.parquet")
    # Authors follow each other in time, so the held-out posts are on subjects that training never sees.
    turn = pl.col("author").str.slice(-2) + pl.col("author")
    time = datetime(2025, 1, 1, tzinfo=UTC) + pl.duration(hours=8 * pl.int_range(pl.len()))
    fiction = read_fiction("blogs").sort(turn, maintain_order=True).with_columns(time=time)
    # A table for each title, or a post would have its other title among its earlier ones.
    for place, name in enumerate(("fictional-blogs", "fictional-blogs-retitled")):
        titled = fiction.with_columns(title=pl.col("titles").list.get(place)).drop("titles")
        titled.write_parquet(output / f"{name}.parquet")


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    write_headline_tables(data, output)
    write_bio_tables(data, output)
