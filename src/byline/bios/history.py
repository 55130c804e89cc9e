"""A posting history as the bio model reads it."""

import json
from collections import Counter
from collections.abc import Iterable
from compression import zstd
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from byline.errors import Refusal
from byline.posts import Post, evenly_spread, in_time_order
from byline.text.cleaning import clean, unhash
from byline.text.words import content_words

# More would hardly change the shares of a history's words.
_MOST_POSTS = 10_000
_MOST_CHARACTERS = 5_000
_LEAST_POSTS = 3
_LEAST_WORDS = 15
_HISTORIES_UNPACKED = 4_096


@dataclass(frozen=True)
class History:
    texts: list[str]  # What each post says, oldest first.
    uses: Counter[str]  # How often each content word occurs in them all.

    @classmethod
    def of(cls, posts: Iterable[Post]) -> Self:
        """Posts with no word about anything, such as a bare link, are dropped."""
        texts: list[str] = []
        uses: Counter[str] = Counter()
        for post in evenly_spread(in_time_order(posts), _MOST_POSTS):
            whole = " - ".join(filter(None, (post.title, post.text)))
            text = unhash(clean(whole[:_MOST_CHARACTERS]))
            if words := content_words(text):
                texts.append(text)
                uses.update(words)
        return cls(texts, uses)

    def packed(self) -> bytes:
        return zstd.compress(json.dumps([self.texts, self.uses], ensure_ascii=False).encode(), 1)

    def check_enough(self) -> None:
        posts = len(set(self.texts))
        if posts < _LEAST_POSTS or len(self.uses) < _LEAST_WORDS:
            raise Refusal(
                f"This history is too thin for a bio (posts that say something: {posts}; different subject words: "
                f"{len(self.uses)}). Add more posts: about ten ordinary ones are enough."
            )


class PackedHistory(History):
    """A tenth of the size, for a corpus of many."""

    def __init__(self, content: bytes) -> None:
        object.__setattr__(self, "_content", content)

    def __getattr__(self, name: str) -> Any:
        if name not in ("texts", "uses"):
            raise AttributeError(name)
        return getattr(_unpacked(self._content), name)


@lru_cache(_HISTORIES_UNPACKED)
def _unpacked(content: bytes) -> History:
    texts, uses = json.loads(zstd.decompress(content))
    return History(texts, Counter(uses))
