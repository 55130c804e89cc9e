"""What the fast defaults cost in quality, on validation splits: python fidelity.py {bio,headline} FOLDER.

For headlines, FOLDER is the data folder of shipped.sh. For bios, it is the one that starters/corpora.py wrote.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import byline
from byline.bios.history import History
from byline.bios.settings import BioSettings, Guidance
from byline.bios.suggest import BioWriter
from byline.headlines.suggest import HeadlineWriter
from byline.model.folder import ModelFolder
from byline.posts import by_author
from byline.sources import read_profiles
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Wishes
from byline.text.platforms import Limit
from byline.text.rouge import rouge
from byline.training.corpus import bio_examples, headline_examples

STARTERS = Path(byline.__file__).parent / "starters"
POSTS = {"tech_articles": 200, "reddit": 100}
ALONE = 50
Found = Sequence[Sequence[Suggestion]]


def firsts(found: Found) -> list[str]:
    return [own[0].text if own else "" for own in found]


def scores(found: Found, references: Sequence[Sequence[str]]) -> list[float]:
    """Each first suggestion's ROUGE-L, averaged over its references."""
    return [rouge([text] * len(own), own)["rougeL"] for text, own in zip(firsts(found), references, strict=True)]


def report(name: str, found: Found, base: Found, references: Sequence[Sequence[str]]) -> None:
    own = scores(found, references)
    gaps = [ours - theirs for ours, theirs in zip(own, scores(base, references), strict=True)]
    same = fmean(ours == theirs for ours, theirs in zip(firsts(found), firsts(base), strict=True))
    gap = f"{fmean(gaps):+.2f} ± {stdev(gaps) / len(gaps) ** 0.5:.2f}"
    print(f"| {name} | {len(own)} | {fmean(own):.2f} | {gap} | {same:.0%} |", flush=True)


def measure_headlines(data: Path) -> None:
    fast, exact = (HeadlineWriter.open(ModelFolder(STARTERS / "headline"), kind) for kind in ("int8", "float32"))
    examples = []
    for name, count in POSTS.items():
        corpus = byline.read(data / "headlines" / f"{name}.parquet")
        examples += Random(0).sample(headline_examples([corpus], fast.settings)["validation"], count)
    Random(0).shuffle(examples)
    briefs, titles = [example.brief() for example in examples], [[example.headline] for example in examples]
    base, batched = (writer.suggest(briefs, Wishes(), Limit(), 1) for writer in (exact, fast))
    report("Headlines, float32", base, base, titles)
    report("Headlines, int8", batched, base, titles)
    same = sum(
        fast.suggest([brief], Wishes(), Limit(), 1) == [own]
        for brief, own in zip(briefs[:ALONE], batched, strict=False)
    )
    print(f"{same} of {ALONE} drafts got the same text and score alone as in a batch")


def measure_bios(data: Path) -> None:
    posts = byline.read(data / "accounts.parquet")
    accounts = bio_examples(by_author(posts).items(), read_profiles(data / "bio-targets.parquet"), BioSettings())[
        "validation"
    ]
    histories, targets = zip(*((each.history, each.bios) for each in accounts if each.bios), strict=True)
    writers = {kind: BioWriter(ModelFolder(STARTERS / "bio"), kind) for kind in ("int8", "float32")}
    base = None
    for kind, guidance in [("float32", "lift"), ("int8", "lift"), ("int8", "none")]:
        found = [bios_for(writers[kind], history, guidance) for history in histories]
        base = base or found
        report(f"Bios, {kind}, guidance {guidance}", found, base, targets)


def bios_for(writer: BioWriter, history: History, guidance: Guidance) -> list[Suggestion]:
    (found,) = writer.suggest([history], Wishes(), Limit(), 1, guidance)
    return [] if isinstance(found, byline.BylineError) else found


if __name__ == "__main__":
    print("| Path | Items | ROUGE-L | Gap to the first, and its standard error | Same text |")
    {"bio": measure_bios, "headline": measure_headlines}[sys.argv[1]](Path(sys.argv[2]))
