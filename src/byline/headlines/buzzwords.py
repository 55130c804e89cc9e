"""Buzzwords for each time step, from earlier steps alone."""

import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from itertools import chain, zip_longest

from xxhash import xxh3_128

from byline.caching import kept
from byline.headlines.settings import HeadlineSettings
from byline.posts import Post
from byline.text.cleaning import clean
from byline.text.words import content_words

_A_MONDAY = datetime(1970, 1, 5, tzinfo=UTC)
_SHORT_DAYS, _LONG_DAYS, _YEAR_DAYS, _HALF_SEASON_DAYS = 28, 182, 364, 45
# In fewer headlines than this, a word that is in many of them is news and not background.
_LEAST_HEADLINES_FOR_TF_MAX = 200
_LISTS_KEPT = 4_096
_SETTINGS_USED = ("buzzword_count", "step_days", "least_recent_headlines", "tf_min", "tf_max")


class Buzzwords:
    """An index of dated headlines. A word counts once for each headline that holds it."""

    def __init__(self, posts: Iterable[Post], settings: HeadlineSettings) -> None:
        self._settings = settings
        dated = sorted((self._step(post.time), post.title) for post in posts if post.time and post.title)
        self._steps = [step for step, _ in dated]
        self._words = [tuple(set(map(sys.intern, content_words(clean(title))))) for _, title in dated]
        self._steps_of: dict[str, list[int]] = defaultdict(list)
        for step, words in zip(self._steps, self._words, strict=True):
            for word in words:
                self._steps_of[word].append(step)
        self._found = lru_cache(_LISTS_KEPT)(self._find)

    def at(self, moment: datetime | None) -> list[str]:
        """The buzzwords of the step that holds `moment`; for None, of the step after the newest headline."""
        if not self._steps:
            return []
        return self._found(*self.recent_steps(moment))

    def uses(self, word: str, start: int, stop: int) -> tuple[int, int]:
        """How many headlines of the steps from `start` up to `stop` have `word`, and how many there are."""
        return _within(self._steps_of.get(word, []), start, stop), _within(self._steps, start, stop)

    def recent_steps(self, moment: datetime | None) -> tuple[int, int]:
        """The last step with headlines before `moment`, widened by whole steps where a corpus is thin."""
        step = self._steps[-1] + 1 if moment is None else self._step(moment)
        earlier = bisect_left(self._steps, step)
        return self._steps[max(0, earlier - self._settings.least_recent_headlines)], step

    def start_of(self, step: int) -> datetime:
        return _A_MONDAY + timedelta(days=step * self._settings.step_days)

    def _step(self, moment: datetime) -> int:
        return (moment - _A_MONDAY).days // self._settings.step_days

    def _span(self, days: int) -> int:
        return max(1, round(days / self._settings.step_days))

    def _find(self, start: int, step: int) -> list[str]:
        settings = self._settings
        earlier = bisect_left(self._steps, step)
        if not earlier:
            return []
        recent = self._words[bisect_left(self._steps, start) : earlier]
        most = settings.tf_max * earlier if earlier >= _LEAST_HEADLINES_FOR_TF_MAX else earlier
        rates = {
            word: count / len(recent)
            for word, count in Counter(chain.from_iterable(recent)).items()
            if settings.tf_min <= count and bisect_left(self._steps_of[word], step) <= most
        }
        year_ago, half_season = step - self._span(_YEAR_DAYS), self._span(_HALF_SEASON_DAYS)
        rankings = [
            sorted(rates, key=lambda word: (-rates[word], word)),
            self._risen(rates, start - self._span(_SHORT_DAYS), start),
            self._risen(rates, start - self._span(_LONG_DAYS), start),
            self._risen(rates, year_ago - half_season, min(year_ago + half_season, start)),
        ]
        interleaved = dict.fromkeys(word for rank in zip_longest(*rankings) for word in rank if word)
        return list(interleaved)[: settings.buzzword_count]

    def _risen(self, rates: dict[str, float], start: int, stop: int) -> list[str]:
        """The words that are more common now than in the steps from `start` up to `stop`, the steepest rise first."""
        headlines = _within(self._steps, start, stop)
        if headlines <= 0:
            return []
        before = {word: _within(self._steps_of[word], start, stop) for word in rates}
        risen = (word for word in rates if rates[word] > before[word] / headlines)
        # Adding one keeps the ratio finite for a new word.
        return sorted(risen, key=lambda word: (-rates[word] / (before[word] + 1), word))


class KeptBuzzwords:
    """A corpus's lists through the cache. Its headlines are indexed only if one is missing there."""

    def __init__(self, posts: Sequence[Post], settings: HeadlineSettings) -> None:
        self._days, self._index = settings.step_days, cache(lambda: Buzzwords(posts, settings))
        digest = xxh3_128(repr([getattr(settings, name) for name in _SETTINGS_USED]).encode())
        for post in posts:
            digest.update(f"{post.time} {post.title!a}".encode())
        self._digest = digest.digest()

    def at(self, moment: datetime) -> list[str]:
        identity = "buzzwords", self._digest, (moment - _A_MONDAY).days // self._days
        return kept(identity, lambda: " ".join(self._index().at(moment)).encode()).decode().split()


def _within(steps: list[int], start: int, stop: int) -> int:
    return bisect_left(steps, stop) - bisect_left(steps, start)
