"""The filters that build a corpus, and the count of what passes each: UTGED's section 3, and MEBART's popular posts."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import regex

from byline.bios.history import History, PackedHistory
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.caching import kept
from byline.errors import BylineError
from byline.posts import Post, by_community, in_time_order
from byline.text.cleaning import ADDRESS
from byline.text.languages import language_of

_TOKEN = regex.compile(r"\p{Han}|[\w--\p{Han}]+(?:['’]\w+)?|\X(?<!\s)", regex.VERSION1)


class Funnel(dict[str, int]):
    """How many items are left after each step. Counts from several tables add up."""

    def count[Item](
        self, step: str, items: Iterable[Item], passes: Callable[[Item], object] = lambda _: True
    ) -> list[Item]:
        return list(self.stream(step, items, passes))

    def stream[Item](self, step: str, items: Iterable[Item], passes: Callable[[Item], object]) -> Iterator[Item]:
        """The count is whole once the items have all been taken."""
        self.setdefault(step, 0)

        def counted(item: Item) -> Item:
            self[step] += 1
            return item

        return map(counted, filter(passes, items))

    def __str__(self) -> str:
        return "; ".join(f"{count:,} {step}" for step, count in self.items())


def token_count(text: str) -> int:
    """Words, marks and Chinese characters. A link or a handle is one token, as its mask is in the paper."""
    return len(_TOKEN.findall(ADDRESS.sub("mask", text)))


def may_be_english(text: str) -> bool:
    return language_of(text) in ("en", None)


def history_of(posts: Sequence[Post], settings: BioSettings) -> History:
    latest = in_time_order(posts)[-(settings.latest_posts or len(posts)) :]

    def packed() -> bytes:
        own = (
            post for post in latest if not settings.english_only or may_be_english(f"{post.title or ''} {post.text}")
        )
        return History.of(own).packed()

    return PackedHistory(kept(("history", settings.english_only, [(post.title, post.text) for post in latest]), packed))


def bio_tests(settings: BioSettings) -> dict[str, Callable[[str], bool]]:
    """Those that are switched on, by their steps' names."""
    least, most = settings.least_bio_tokens, settings.most_bio_tokens
    tests: dict[str, Callable[[str], bool]] = {"with an English bio": may_be_english} if settings.english_only else {}
    if least > 1 or most:
        span = f"{least} to {most}" if most else f"at least {least}"
        tests[f"with a bio of {span} tokens"] = lambda bio: least <= token_count(bio) <= (most or np.inf)
    return tests


def bio_similarity(embed: SentenceEncoder, bio: str, posts: Sequence[str], settings: BioSettings) -> float:
    """The bio's mean cosine with the posts that are most like it."""
    return float(np.sort(embed(posts) @ embed([bio])[0])[-settings.similar_posts :].mean())


def is_popular(posts: Sequence[Post], quantile: float) -> Callable[[Post], bool]:
    """Whether a post has as many likes as that quantile of its community's posts."""
    least = {
        community: np.quantile(likes, quantile, method="higher")
        for community, own in by_community(posts).items()
        if (likes := [post.likes for post in own if post.likes is not None])
    }
    if not least:
        raise BylineError("A table has no likes, so its popular posts cannot be told. Leave out least_popularity.")
    return lambda post: post.likes is not None and bool(post.likes >= least[post.community])
