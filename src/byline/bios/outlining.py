"""An account's outline, from a trained planner."""

from collections.abc import Callable, Sequence

import numpy as np

from byline.bios.accounts import Account
from byline.bios.candidates import Candidate, Matcher
from byline.bios.catalogue import PLACE
from byline.bios.plans import Outline, Subject
from byline.bios.wording import Interest, voice_of
from byline.model.runtime import Floats, Integers
from byline.suggestions.wishes import Wishes, mentions

_ABOUT_A_FOCUS = 0.35
_WEIGHT_OF_A_PLACE = 0.7


def candidates_of(account: Account, matcher: Matcher, wishes: Wishes) -> list[Candidate]:
    assert account.vectors is not None
    return matcher.candidates(account.pool[: len(account.vectors)], account.vectors, wishes)


def stacked(candidates: Sequence[Candidate]) -> tuple[Floats, Floats, Integers]:
    """The planner's input."""
    features = np.array([each.features for each in candidates], np.float32)
    return features, np.stack([each.vector for each in candidates]), np.array([each.entry for each in candidates])


def outline_of(account: Account, matcher: Matcher, log_odds: Callable[..., Floats], wishes: Wishes) -> Outline:
    found = candidates_of(account, matcher, wishes)
    worths = (1 / (1 + np.exp(-log_odds(*stacked(found))))).tolist() if found else []
    # A place alone says less than what someone does there.
    places = [each.entry >= 0 and matcher.catalogue.entries[each.entry].field == PLACE for each in found]
    worths = [worth * (_WEIGHT_OF_A_PLACE if is_place else 1) for worth, is_place in zip(worths, places, strict=True)]
    subjects = [
        Subject(Interest(each.name, each.doing), worth, [account.pool[post] for post in each.posts], each.vector)
        for each, worth in zip(found, worths, strict=True)
    ]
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
