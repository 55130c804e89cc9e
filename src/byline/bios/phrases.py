"""Phrases that recur in English posts, with what their surroundings say of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from byline.text.casing import case_of, usual_form
from byline.text.stopwords import STOP_WORDS
from byline.text.terms import plural, term

_LONGEST = 3
_LEAST_POSTS = 2
_BEFORE_A_NOUN = frozenset("the my our your some of for with about on in this these those more new".split())  # noqa: SIM905
_BEFORE_A_BARE_NOUN = frozenset({"of", "for", "with", "about", "some", "more", "and", "own", "fresh"})
_ALWAYS = 0.75
_POSTS_OF_A_THEME, _SHARE_OF_A_THEME = 3, 0.2
_WORDS_OF_A_TITLE = 8
_BEFORE_ONE_THING = frozenset({"a", "an", "one", "each", "another", "every"})
_BEFORE_A_VERB = frozenset({"to", "i", "we", "you", "will", "can", "is", "was", "are", "be", "have", "has", "just"})
_AFTER_A_VERB = frozenset({"the", "a", "an", "my", "your", "it", "up", "out", "me", "you"})


class _Use(NamedTuple):
    post: int
    written: tuple[str, ...]
    before: str  # The piece on each side, in lower case, or "" at an end of the post.
    after: str
    shows_case: bool = True  # As it does not at the start of a sentence, or in a Title Case headline.


class Phrase(NamedTuple):
    name: str
    terms: tuple[str, ...]
    posts: list[int]
    signs: list[float]  # Of its being a noun, a name or only part of a longer phrase.
    item: str  # As it would stand in a list, or "" if it cannot.


def recurring_phrases(posts: Sequence[Sequence[str]], most: int) -> list[Phrase]:
    """Runs of content words that several posts have, the commonest first. Each post is given as its pieces."""
    uses: dict[tuple[str, ...], list[_Use]] = defaultdict(list)
    for number, post in enumerate(posts):
        lower, keys = ["", *map(str.lower, post), ""], list(map(term, post))
        start, titled = 0, case_of(" ".join(post[:_WORDS_OF_A_TITLE])) in ("title", "upper")
        for stop, word in enumerate(lower[1:-1], start=1):
            if not _is_content(word):
                start = stop
            for first in range(max(start, stop - _LONGEST), stop):
                inside = lower[first][-1:].isalnum() or lower[first] == ","
                shows_case = inside and not (titled and first < 2 * _WORDS_OF_A_TITLE)
                use = _Use(number, tuple(post[first:stop]), lower[first], lower[stop + 1], shows_case)
                uses[tuple(keys[first:stop])].append(use)
    posts_with = {key: sorted({use.post for use in own}) for key, own in uses.items() if len(own) >= _LEAST_POSTS}
    recurring = [key for key, own in posts_with.items() if len(own) >= _LEAST_POSTS]
    recurring.sort(key=lambda key: -len(posts_with[key]) * min(len(key), 2))
    found = {key: uses[key] for key in recurring[:most]}
    return [
        Phrase(name := _spelled(own), key, posts_with[key], _signs(own), _item(name, own, len(posts)))
        for key, own in found.items()
    ]


def _item(name: str, uses: Sequence[_Use], posts: int) -> str:
    """Nothing for a series' name ("Wall log: a wet week") or a part of a longer phrase."""
    before = [use.before for use in uses]
    if 2 * sum(use.after in (":", "#", "|") or use.after.isdigit() for use in uses) > len(uses):
        return ""
    if max(_commonest_share(before), _commonest_share([use.after for use in uses])) >= _ALWAYS:
        return ""
    bare = any(use.before in _BEFORE_A_BARE_NOUN and not _is_content(use.after) for use in uses)
    if bare or not name.islower() or name.endswith(("s", "ing")):
        return name
    # A noun that needs an article is an interest only if the account turns on it.
    if len({use.post for use in uses}) < max(_POSTS_OF_A_THEME, _SHARE_OF_A_THEME * posts):
        return ""
    if not _BEFORE_ONE_THING.isdisjoint(before):
        return plural(name)
    return f"the {name}" if {"the", "my"}.intersection(before) else name


def _commonest_share(neighbours: Sequence[str]) -> float:
    return max(Counter(filter(_is_content, neighbours)).values(), default=0) / len(neighbours)


def _is_content(word: str) -> bool:
    plain = word.replace("’", "'")
    return len(word) > 1 and any(map(str.isalpha, word)) and plain not in STOP_WORDS and "'" not in plain


def _spelled(uses: Sequence[_Use]) -> str:
    """In the plural if it ever is, and with the capitals that it has inside sentences."""
    longest = max(len(use.written[-1]) for use in uses)
    plural = [use for use in uses if len(use.written[-1]) == longest]
    uses = plural if 5 * len(plural) >= len(uses) else uses
    words = []
    for place in range(len(uses[0].written)):
        forms = Counter(use.written[place] for use in uses if use.shows_case or not use.written[place].istitle())
        words.append(usual_form(forms) or uses[0].written[place].lower())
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
        fmean(use.shows_case and use.written[0][0].isupper() for use in uses),
        fmean(use.written[-1].isupper() for use in uses),
        fmean(use.written[-1].endswith("s") and not use.written[-1].endswith("ss") for use in uses),
        _commonest_share([use.before for use in uses]),
        _commonest_share([use.after for use in uses]),
        *(float(last.endswith(ending)) for ending in ("ing", "ed", "ly")),
    ]


SIGNS = len(_signs([_Use(0, ("word",), "", "")]))
