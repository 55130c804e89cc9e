"""An author's strictly earlier headlines, newest first, and how like a draft each one's post is."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import chain, islice
from math import log, sqrt
from typing import NamedTuple

from byline.posts import Post
from byline.text.cleaning import clean
from byline.text.memory import remembered
from byline.text.words import stems

MOST_HEADLINES = 500
_CHARACTERS_COMPARED = 400
_POSTS_KEPT = 20_000


class Earlier(NamedTuple):
    headline: str
    text: str


class EarlierHeadlines:
    """An index of one author's headlines."""

    def __init__(self, posts: Iterable[Post]) -> None:
        titled = [(post.time, post.title, post.text) for post in posts if post.title]
        # Headlines of one moment are sorted by their text, so that the table's order does not matter.
        self._dated = sorted(entry for entry in titled if entry[0])
        self._undated = [entry for entry in titled if not entry[0]]

    def before(self, moment: datetime | None, unless: Callable[[str], bool] = lambda _: False) -> list[Earlier]:
        """For None, all of them. Otherwise an undated headline is left out, as it may be a later one.

        So is the headline of a post for whose text `unless` is true.
        """
        stop = len(self._dated) if moment is None else bisect_left(self._dated, (moment,))
        dated = (self._dated[place] for place in reversed(range(stop)))
        newest = chain(dated, reversed(self._undated) if moment is None else ())
        found = (Earlier(clean(title), text) for _, title, text in newest if not unless(text))
        return list(islice((each for each in found if each.headline), MOST_HEADLINES))


def likeness(draft: str, earlier: Sequence[Earlier]) -> list[float]:
    """From 0 to 1 for each post: how many of the draft's opening words its own has. Rare ones weigh most."""
    wanted = _terms(draft[:_CHARACTERS_COMPARED])
    posts = [_terms(f"{each.headline} {each.text[:_CHARACTERS_COMPARED]}") for each in earlier]
    shared = [wanted & terms for terms in posts]
    posts_with = Counter(chain.from_iterable(shared))
    weights = {word: 1 + log((1 + len(posts)) / (1 + posts_with[word])) for word in wanted}
    # Sorted, since the order of a set changes between runs, and with it the rounding of a sum.
    whole = sum(sorted(weights.values()))
    return [
        sum(sorted(map(weights.__getitem__, both))) / whole * min(1, sqrt(len(wanted) / len(terms))) if both else 0.0
        for both, terms in zip(shared, posts, strict=True)
    ]


@remembered(_POSTS_KEPT)
def _terms(text: str) -> frozenset[str]:
    return frozenset(stems(clean(text)))
