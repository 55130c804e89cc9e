"""Style text: an author's strictly earlier headlines, newest first."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import chain, islice

from byline.posts import Post
from byline.text.cleaning import clean

# More than any style text has room for.
_MOST_HEADLINES = 64


class EarlierHeadlines:
    """An index of one author's headlines."""

    def __init__(self, posts: Iterable[Post]) -> None:
        titled = [(post.time, post.title, post.text) for post in posts if post.title]
        # Headlines of one moment are sorted by their text, so that the table's order does not matter.
        self._dated = sorted(entry for entry in titled if entry[0])
        self._undated = [entry for entry in titled if not entry[0]]

    def before(self, moment: datetime | None, unless: Callable[[str], bool] = lambda _: False) -> list[str]:
        """For None, all of them. Otherwise an undated headline is left out, as it may be a later one.

        So is the headline of a post for whose text `unless` is true.
        """
        stop = len(self._dated) if moment is None else bisect_left(self._dated, (moment,))
        dated = (self._dated[place] for place in reversed(range(stop)))
        newest = chain(dated, reversed(self._undated) if moment is None else ())
        titles = (clean(title) for _, title, text in newest if not unless(text))
        return list(islice(filter(None, titles), _MOST_HEADLINES))
