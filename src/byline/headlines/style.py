"""Style text: an author's strictly earlier headlines, newest first."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime

from byline.posts import Post
from byline.text.cleaning import clean

# More than any style text has room for.
_MOST_HEADLINES = 64


class EarlierHeadlines:
    """An index of one author's headlines."""

    def __init__(self, posts: Iterable[Post]) -> None:
        titled = [(post.time, title) for post in posts if post.title and (title := clean(post.title))]
        # Headlines of one moment are sorted by their text, so that the table's order does not matter.
        self._dated = sorted((time, title) for time, title in titled if time)
        self._undated = [title for time, title in titled if not time]

    def before(self, moment: datetime | None) -> list[str]:
        """For None, all of them. Otherwise an undated headline is left out, as it may be a later one."""
        stop = len(self._dated) if moment is None else bisect_left(self._dated, moment, key=lambda entry: entry[0])
        titles = [title for _, title in self._dated[max(0, stop - _MOST_HEADLINES) : stop]]
        if moment is None:
            titles = self._undated + titles
        return titles[::-1][:_MOST_HEADLINES]
