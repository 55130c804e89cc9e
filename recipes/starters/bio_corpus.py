"""Write the bio starter's corpus: python bio_corpus.py DATA OUTPUT."""

import sys
from pathlib import Path

import polars as pl

from byline.training.splits import split_accounts

CORPORA = ("social", "blogs")
HELD_OUT_SOURCE = "xkit"


def read_table(data: Path, kind: str) -> pl.DataFrame:
    return pl.concat(pl.read_parquet(data / "bios" / f"{name}-{kind}.parquet") for name in CORPORA)


def write_corpus(data: Path, output: Path) -> None:
    profiles = read_table(data, "profiles")
    targets = pl.concat(
        pl.read_csv(path, separator="\t", quote_char=None)
        for path in sorted((Path(__file__).parent / "bio-targets").glob("*.tsv"))
    )
    # The fixed split follows the real bios. An account that the written ones would put elsewhere is left out.
    fixed, written = (
        split_accounts(profiles["author"], dict(table.group_by("author").agg("bio").iter_rows()))
        for table in (profiles, targets)
    )
    authors = profiles.filter(pl.col("source") != HELD_OUT_SOURCE)["author"]
    kept = pl.col("author").is_in([author for author in authors if fixed[author] == written[author]])
    targets = targets.filter(kept)
    if any(
        fixed[author] != split
        for author, split in split_accounts([], dict(targets.group_by("author").agg("bio").iter_rows())).items()
    ):
        sys.exit("Leaving out an account moved another that shares its bio. Reword that bio.")
    output.mkdir(parents=True, exist_ok=True)
    read_table(data, "posts").filter(kept).write_parquet(output / "social-and-blogs.parquet")
    targets.write_parquet(output / "bio-targets.parquet")


if __name__ == "__main__":
    write_corpus(Path(sys.argv[1]), Path(sys.argv[2]))
