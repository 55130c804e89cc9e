"""A corpus in numbers: its funnel, and UTGED's Table 1 and Figure 2."""

from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel

from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.progress import progress_bar
from byline.text.tables import Table
from byline.training.corpus import BioExample
from byline.training.dataset import Dataset, Example, targets_of
from byline.training.funnel import bio_similarity, token_count


class Description(BaseModel):
    funnel: dict[str, int]
    pairs: dict[str, int]  # Of a source and a target, by split.
    source_tokens: float
    target_tokens: float

    def tables(self) -> list[Table]:
        sizes = [*(f"{count:,}" for count in self.pairs.values()), f"{self.source_tokens:.1f}"]
        return [
            Table("The funnel", ["Left", "Step"], [[f"{count:,}", step] for step, count in self.funnel.items()]),
            Table(
                "Pairs of a source and a target, and their mean lengths",
                [*map(str.capitalize, self.pairs), "Source tokens", "Target tokens"],
                [[*sizes, f"{self.target_tokens:.1f}"]],
            ),
        ]


def describe(dataset: Dataset) -> Description:
    examples = _labelled(dataset)
    return Description(
        funnel=dataset.funnel,
        pairs={split: sum(len(targets_of(each)) for each in own) for split, own in dataset.examples.items()},
        source_tokens=fmean(list(map(_source_tokens, examples)) or [0]),
        target_tokens=fmean([token_count(text) for each in examples for text in targets_of(each)] or [0]),
    )


def distributions(dataset: Dataset) -> dict[str, Sequence[float]]:
    """What Figure 2 plots or, for headlines, the lengths."""
    examples, settings = _labelled(dataset), dataset.settings
    if not isinstance(settings, BioSettings):
        return {
            "Tokens in a text": list(map(_source_tokens, examples)),
            "Tokens in a headline": [token_count(text) for each in examples for text in targets_of(each)],
        }
    accounts = [each for each in examples if isinstance(each, BioExample)]
    return {
        f"A bio's mean similarity to its top {settings.similar_posts} posts": similarities(
            [(account.bios[0], account.history.texts) for account in accounts], settings
        ),
        "Posts in a history": [len(account.history.texts) for account in accounts],
    }


def similarities(accounts: Sequence[tuple[str, Sequence[str]]], settings: BioSettings) -> list[float]:
    """Of each bio to its posts."""
    embed, found = SentenceEncoder(settings.sentence_encoder, "float32", settings.sentence_tokens), []
    with progress_bar("similarity") as show:
        for bio, posts in accounts:
            found.append(bio_similarity(embed, bio, posts, settings))
            show(len(found) / len(accounts), f"{len(found):,} accounts")
    return found


def _labelled(dataset: Dataset) -> list[Example]:
    return [example for split in dataset.examples for example in dataset.labelled(split)]


def _source_tokens(example: Example) -> int:
    return sum(map(token_count, example.history.texts if isinstance(example, BioExample) else [example.post.text]))
