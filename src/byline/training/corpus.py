"""Examples for both jobs, from tables of posts."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from random import Random
from types import MappingProxyType
from typing import NamedTuple, get_args

from byline.bios.history import History
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.headlines.briefs import Brief, CorpusBriefs
from byline.headlines.settings import HeadlineSettings
from byline.posts import Post
from byline.text.cleaning import ADDRESS, clean
from byline.text.words import stems
from byline.training.funnel import Funnel, bio_similarity, bio_tests, history_of, is_popular
from byline.training.splits import Split, split_accounts, split_by_time

log = logging.getLogger(__name__)
_HEADLINES_AS_SUPPORT = 3


class BioExample(NamedTuple):
    author: str
    history: History
    bios: list[str]  # With none, the account trains only the topic model and, if it is rated, the planner.
    ratings: Mapping[str, str] = MappingProxyType({})  # By subject, in lower case.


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


def bio_examples(
    histories: Iterable[tuple[str, Sequence[Post]]],
    profiles: Mapping[str, Sequence[str]],
    settings: BioSettings,
    funnel: Funnel | None = None,
) -> dict[Split, list[BioExample]]:
    """`histories` are authors with their posts, which are not kept."""
    funnel = Funnel() if funnel is None else funnel
    histories = funnel.stream("accounts", histories, bool)
    if (least := settings.least_posts) > 1:
        histories = funnel.stream(f"with at least {least} posts", histories, lambda own: len(own[1]) >= least)
    accounts = funnel.count(
        f"with {'an English' if settings.english_only else 'a'} post that says something",
        (
            BioExample(author, history_of(posts, settings), [*filter(clean, profiles.get(author, ()))])
            for author, posts in histories
        ),
        lambda account: account.history.texts,
    )
    splits = split_accounts((account.author for account in accounts), profiles, settings.shares)
    unlabelled = [account for account in accounts if not account.bios]
    labelled = _with_fitting_bios(funnel.count("with a bio", accounts, lambda account: account.bios), settings, funnel)
    examples: dict[Split, list[BioExample]] = {split: [] for split in get_args(Split)}
    for account in sorted([*labelled, *unlabelled], key=lambda account: account.author):
        examples[splits[account.author]].append(account._replace(bios=list(map(clean, account.bios))))
    if settings.training_examples:
        names = [account.author for account in examples["train"] if account.bios]
        kept = set(Random(settings.seed).sample(names, min(len(names), settings.training_examples)))
        examples["train"] = [each if each.author in kept else each._replace(bios=[]) for each in examples["train"]]
    return examples


def _with_fitting_bios(accounts: list[BioExample], settings: BioSettings, funnel: Funnel) -> list[BioExample]:
    def narrowed(step: str, passes: Callable[[str, History], bool]) -> list[BioExample]:
        left = (each._replace(bios=[bio for bio in each.bios if passes(bio, each.history)]) for each in accounts)
        return funnel.count(step, left, lambda account: account.bios)

    for step, passes in bio_tests(settings).items():
        accounts = narrowed(step, lambda bio, _, passes=passes: passes(bio))  # type: ignore[misc]
    if (least := settings.least_similarity) is not None and accounts:
        embed = SentenceEncoder(settings.sentence_encoder, "float32", settings.sentence_tokens)
        accounts = narrowed(
            f"with a similarity of {least} between bio and posts",
            lambda bio, history: bio_similarity(embed, clean(bio), history.texts, settings) >= least,
        )
    return accounts


def headline_examples(
    corpora: Sequence[Sequence[Post]], settings: HeadlineSettings, funnel: Funnel | None = None
) -> dict[Split, list[HeadlineExample]]:
    """Each corpus keeps its own split, authors and trends, whatever it is trained beside."""
    examples: dict[Split, list[HeadlineExample]] = {split: [] for split in get_args(Split)}
    for corpus in corpora:
        for split, own in _split_corpus(corpus, settings, Funnel() if funnel is None else funnel).items():
            if (most := settings.examples_per_corpus) and len(own) > most:
                Random(settings.seed).shuffle(own)
            supported = (each for each in own if not settings.least_support or each.support() >= settings.least_support)
            examples[split] += islice(supported, most)
    if (most := settings.training_examples) and len(examples["train"]) > most:
        examples["train"] = Random(settings.seed).sample(examples["train"], most)
    return examples


def _split_corpus(
    posts: Sequence[Post], settings: HeadlineSettings, funnel: Funnel
) -> dict[Split, list[HeadlineExample]]:
    if any(post.title for post in posts) and not any(post.time for post in posts):
        log.info("The corpus has no times, so its rows are taken to run from oldest to newest.")
        start = datetime(2000, 1, 1, tzinfo=UTC)
        posts = [replace(post, time=start + timedelta(hours=row)) for row, post in enumerate(posts)]
    rows = funnel.count("posts", zip(posts, split_by_time(posts, settings.shares), strict=True))
    rows = funnel.count("with a title and a text", rows, lambda row: clean(row[0].title or "") and row[0].text)
    # With its link or handle cut out, a headline would teach a broken sentence.
    rows = funnel.count("with no link or handle in the title", rows, lambda row: not ADDRESS.search(row[0].title or ""))
    if quantile := settings.least_popularity:
        passes = is_popular(posts, quantile)
        rows = funnel.count(f"in their community's top {1 - quantile:.0%} by likes", rows, lambda row: passes(row[0]))
    briefs = CorpusBriefs(posts, settings)
    examples: dict[Split, list[HeadlineExample]] = {split: [] for split in get_args(Split)}
    for post, split in rows:
        examples[split].append(HeadlineExample(post, clean(post.title or ""), briefs))
    return examples
