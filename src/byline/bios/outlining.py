"""An account's outline, from a trained planner."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from byline.bios.accounts import Account
from byline.bios.candidates import Candidate, Matcher
from byline.bios.catalogue import PLACE
from byline.bios.plans import Outline, Subject, rated
from byline.bios.wording import Interest, voice_of
from byline.model.runtime import Floats
from byline.suggestions.wishes import Wishes, mentions

_ABOUT_A_FOCUS = 0.35
_WEIGHT_OF_A_PLACE = 0.7


def candidates_of(account: Account, matcher: Matcher, wishes: Wishes) -> list[Candidate]:
    assert account.vectors is not None
    return matcher.candidates(account.pool[: len(account.vectors)], account.vectors, wishes)


def stacked(candidates: Sequence[Candidate], account: Account, *, rating: bool) -> list[Any]:
    """The planner's input."""
    features = np.array([each.features for each in candidates], np.float32)
    inputs = [features, np.stack([each.vector for each in candidates]), np.array([each.entry for each in candidates])]
    if not rating:
        return inputs
    assert account.vectors is not None
    supports = np.zeros((len(candidates), len(account.vectors)), np.float32)
    for row, each in zip(supports, candidates, strict=True):
        row[each.posts] = 1
    return [*inputs, supports, account.vectors]


def chances(judged: Floats) -> tuple[list[float], list[list[float]]]:
    """From the planner's output: that a bio names each candidate, and that it has each rating."""
    named, ratings = 1 / (1 + np.exp(-judged[:, 0])), np.exp(judged[:, 1:] - judged.max(1, keepdims=True))
    return named.tolist(), (ratings / ratings.sum(1, keepdims=True)).tolist()


def outline_of(
    account: Account, matcher: Matcher, planner: Callable[..., Floats], wishes: Wishes, *, rating: bool
) -> Outline:
    found = candidates_of(account, matcher, wishes)
    named, ratings = chances(planner(*stacked(found, account, rating=rating))) if found else ([], [])
    subjects = []
    for each, chance, own in zip(found, named, ratings, strict=True):
        subject = Subject(Interest(each.name, each.doing), chance, [account.pool[at] for at in each.posts], each.vector)
        # A place alone says less than what someone does there.
        is_place = each.entry >= 0 and matcher.catalogue.entries[each.entry].field == PLACE
        subjects.append(
            rated(subject, own) if rating else subject._replace(worth=chance * _WEIGHT_OF_A_PLACE**is_place)
        )
    asked = [
        _asked_for(name, vector, account)
        for name, vector in zip(wishes.focus, matcher.embed(wishes.focus), strict=True)
    ]
    return Outline.of(subjects, asked, voice_of(account.pool))


def _asked_for(name: str, vector: Floats, account: Account) -> Subject:
    """A focus is the owner's own word, so it needs no post behind it."""
    assert account.vectors is not None
    cosines = dict(zip(account.pool, (account.vectors @ vector).tolist(), strict=False))
    posts = [post for post, cosine in cosines.items() if cosine >= _ABOUT_A_FOCUS or mentions(post, name)]
    return Subject(Interest(name), 1.0, sorted(posts, key=lambda post: -cosines[post]), vector, asked_for=True)
