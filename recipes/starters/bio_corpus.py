"""Write the bio starter's corpus: python bio_corpus.py DATA OUTPUT."""

import sys
from pathlib import Path

import polars as pl

from byline.training.splits import Split, split_accounts

HELD_OUT_SOURCE = "xkit"


def read_table(data: Path, kind: str) -> pl.DataFrame:
    return pl.concat(pl.read_parquet(data / "bios" / f"{name}-{kind}.parquet") for name in ("social", "blogs"))


def splits_of(profiles: pl.DataFrame) -> dict[str, Split]:
    return split_accounts([], dict(profiles.group_by("author").agg("bio").iter_rows()))


def write_corpus(data: Path, output: Path) -> None:
    profiles = read_table(data, "profiles")
    # The fixed split follows the real bios, which training does not get. So an account is left out where it is only
    # a shared real bio that puts it in its split.
    fixed, alone = splits_of(profiles), split_accounts(profiles["author"], {})
    authors = profiles.filter(pl.col("source") != HELD_OUT_SOURCE)["author"]
    kept = pl.col("author").is_in([author for author in authors if fixed[author] == alone[author]])
    paths = sorted((Path(__file__).parent / "bio-targets").glob("*.tsv"))
    targets = pl.concat(pl.read_csv(path, separator="\t", quote_char=None) for path in paths).filter(kept)
    if moved := [author for author, split in splits_of(targets).items() if split != fixed[author]]:
        sys.exit(f"A written bio that two accounts share would move {moved} out of the fixed split. Reword it.")
    output.mkdir(parents=True, exist_ok=True)
    read_table(data, "posts").filter(kept).write_parquet(output / "social-and-blogs.parquet")
    targets.write_parquet(output / "bio-targets.parquet")


if __name__ == "__main__":
    write_corpus(Path(sys.argv[1]), Path(sys.argv[2]))
