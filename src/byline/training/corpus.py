"""Training examples for both jobs, from tables of posts."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from random import Random
from typing import NamedTuple

from byline.bios.history import History
from byline.errors import BylineError
from byline.headlines.briefs import Brief, CorpusBriefs
from byline.headlines.settings import HeadlineSettings
from byline.posts import Post, by_author
from byline.text.cleaning import ADDRESS, clean
from byline.text.words import stems
from byline.training.splits import Split, split_accounts, split_by_time

log = logging.getLogger(__name__)
_HEADLINES_AS_SUPPORT = 3


class BioExample(NamedTuple):
    author: str
    history: History
    bios: list[str]  # With none, the account trains only the topic model.


class HeadlineExample(NamedTuple):
    post: Post
    headline: str
    briefs: CorpusBriefs

    def brief(self) -> Brief:
        """Made when it is needed, so that a short run does not wait for a large corpus."""
        return self.briefs(self.post)

    def support(self) -> float:
        """The share of the headline's words that are in the text or in the author's newest headlines."""
        brief, said = self.brief(), stems(self.headline)
        known = set(stems(" ".join([brief.draft, *brief.earlier[:_HEADLINES_AS_SUPPORT]])))
        return sum(word in known for word in said) / max(1, len(said))


def bio_examples(posts: Sequence[Post], profiles: Mapping[str, Sequence[str]]) -> dict[Split, list[BioExample]]:
    histories = {author: own for author, own in by_author(posts).items() if author is not None}
    splits = split_accounts(histories, profiles)
    examples: dict[Split, list[BioExample]] = {"train": [], "validation": [], "test": []}
    for author in sorted(histories):
        history = History.of(histories[author])
        if history.texts:
            bios = [text for bio in profiles.get(author, ()) if (text := clean(bio))]
            examples[splits[author]].append(BioExample(author, history, bios))
    if not any(example.bios for example in examples["train"]):
        raise BylineError(
            "No training account has both posts and a bio. "
            "Give more accounts, and check that the posts and the profiles name their authors alike."
        )
    return examples


def headline_examples(
    corpora: Sequence[Sequence[Post]], settings: HeadlineSettings
) -> dict[Split, list[HeadlineExample]]:
    """Each corpus keeps its own split, authors and trends, whatever it is trained beside."""
    examples: dict[Split, list[HeadlineExample]] = {"train": [], "validation": [], "test": []}
    for corpus in corpora:
        for split, own in _split_corpus(corpus, settings).items():
            if (most := settings.examples_per_corpus) and len(own) > most:
                Random(settings.seed).shuffle(own)
            supported = (each for each in own if not settings.least_support or each.support() >= settings.least_support)
            examples[split] += islice(supported, most)
    if not examples["train"]:
        raise BylineError(
            "No post is left to train on. Training needs posts with both a title and a text, from several dates: "
            "the newest fifth is held out."
        )
    return examples


def _split_corpus(posts: Sequence[Post], settings: HeadlineSettings) -> dict[Split, list[HeadlineExample]]:
    if any(post.title for post in posts) and not any(post.time for post in posts):
        log.info("The corpus has no times, so its rows are taken to run from oldest to newest.")
        start = datetime(2000, 1, 1, tzinfo=UTC)
        posts = [replace(post, time=start + timedelta(hours=row)) for row, post in enumerate(posts)]
    briefs = CorpusBriefs(posts, settings)
    examples: dict[Split, list[HeadlineExample]] = {"train": [], "validation": [], "test": []}
    for post, split in zip(posts, split_by_time(posts), strict=True):
        # With its link or handle cut out, a headline would teach a broken sentence.
        if post.title and post.text and not ADDRESS.search(post.title) and (headline := clean(post.title)):
            examples[split].append(HeadlineExample(post, headline, briefs))
    return examples
