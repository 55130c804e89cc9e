"""Phrases that recur in English posts, with what their surroundings say of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from byline.text.stopwords import STOP_WORDS
from byline.text.terms import term

_LONGEST = 3
_LEAST_POSTS = 2
_BEFORE_A_NOUN = frozenset("the my our your some of for with about on in this these those more new".split())  # noqa: SIM905
_BEFORE_A_BARE_NOUN = frozenset({"of", "for", "with", "about", "some", "more", "and", "own", "fresh"})
_ALWAYS = 0.75
_BEFORE_ONE_THING = frozenset({"a", "an", "one", "each", "another", "every"})
_BEFORE_A_VERB = frozenset({"to", "i", "we", "you", "will", "can", "is", "was", "are", "be", "have", "has", "just"})
_AFTER_A_VERB = frozenset({"the", "a", "an", "my", "your", "it", "up", "out", "me", "you"})


class _Use(NamedTuple):
    post: int
    written: tuple[str, ...]
    before: str  # The piece on each side, in lower case, or "" at an end of the post.
    after: str


class Phrase(NamedTuple):
    name: str
    terms: tuple[str, ...]
    posts: list[int]
    signs: list[float]  # Of its being a noun, a name or only part of a longer phrase.
    stands_alone: bool  # Whether it could be an item in a list.


def recurring_phrases(posts: Sequence[Sequence[str]], most: int) -> list[Phrase]:
    """Runs of content words that several posts have, the commonest first. Each post is given as its pieces."""
    uses: dict[tuple[str, ...], list[_Use]] = defaultdict(list)
    for number, post in enumerate(posts):
        lower, keys = ["", *map(str.lower, post), ""], list(map(term, post))
        start = 0
        for stop, word in enumerate(lower[1:-1], start=1):
            if not _is_content(word):
                start = stop
            for first in range(max(start, stop - _LONGEST), stop):
                uses[tuple(keys[first:stop])].append(
                    _Use(number, tuple(post[first:stop]), lower[first], lower[stop + 1])
                )
    posts_with = {key: sorted({use.post for use in own}) for key, own in uses.items() if len(own) >= _LEAST_POSTS}
    recurring = [key for key, own in posts_with.items() if len(own) >= _LEAST_POSTS]
    recurring.sort(key=lambda key: -len(posts_with[key]) * min(len(key), 2))
    found = {key: uses[key] for key in recurring[:most]}
    return [
        Phrase(name := _spelled(own), key, posts_with[key], _signs(own), _stands_alone(name, own))
        for key, own in found.items()
    ]


def _stands_alone(name: str, uses: Sequence[_Use]) -> bool:
    """Not a series' name ("Wall log: a wet week"), nor part of a longer phrase, nor a noun that needs an article."""
    if 2 * sum(use.after in (":", "#", "|") or use.after.isdigit() for use in uses) > len(uses):
        return False
    if max(_commonest_share([use.before for use in uses]), _commonest_share([use.after for use in uses])) >= _ALWAYS:
        return False
    bare = any(use.before in _BEFORE_A_BARE_NOUN and not _is_content(use.after) for use in uses)
    return bare or not name.islower() or name.endswith(("s", "ing"))


def _commonest_share(neighbours: Sequence[str]) -> float:
    return max(Counter(filter(_is_content, neighbours)).values(), default=0) / len(neighbours)


def _is_content(word: str) -> bool:
    plain = word.replace("’", "'")
    return len(word) > 1 and any(map(str.isalpha, word)) and plain not in STOP_WORDS and "'" not in plain


def _inside(use: _Use) -> bool:
    return use.before[-1:].isalnum() or use.before == ","


def _spelled(uses: Sequence[_Use]) -> str:
    """In the plural if it ever is, and with the capitals that it has inside sentences."""
    longest = max(len(use.written[-1]) for use in uses)
    plural = [use for use in uses if len(use.written[-1]) == longest]
    uses = plural if 5 * len(plural) >= len(uses) else uses
    words = []
    for place in range(len(uses[0].written)):
        forms = Counter(use.written[place] for use in uses if place or _inside(use) or not use.written[0].istitle())
        word = max(forms, key=lambda form: forms[form] * (2.1 if form.islower() else 1), default="")
        words.append(word or uses[0].written[place].lower())
    return " ".join(words)


def _signs(uses: Sequence[_Use]) -> list[float]:
    last = uses[0].written[-1].lower()
    return [
        fmean(use.before in _BEFORE_A_NOUN for use in uses),
        fmean(use.before in _BEFORE_ONE_THING for use in uses),
        fmean(use.before in _BEFORE_A_VERB for use in uses),
        fmean(_is_content(use.before) for use in uses),
        fmean(_is_content(use.after) for use in uses),
        fmean(use.after in _AFTER_A_VERB for use in uses),
        fmean(use.before == "" for use in uses),
        fmean(use.before == "$" for use in uses),
        fmean(_inside(use) and use.written[0][0].isupper() for use in uses),
        fmean(use.written[-1].isupper() for use in uses),
        fmean(use.written[-1].endswith("s") and not use.written[-1].endswith("ss") for use in uses),
        _commonest_share([use.before for use in uses]),
        _commonest_share([use.after for use in uses]),
        *(float(last.endswith(ending)) for ending in ("ing", "ed", "ly")),
    ]


SIGNS = len(_signs([_Use(0, ("word",), "", "")]))
