"""What the planner is told about a candidate. Stored planners expect just these, so a change needs a new format."""

from math import log1p
from statistics import fmean
from typing import SupportsFloat

import numpy as np

from byline.bios.matches import LEAST_MATCH, Lead, Matches
from byline.bios.phrases import SIGNS
from byline.model.runtime import Floats
from byline.text.terms import terms

_OF_AN_ENTRY, _OF_ANY = 24, 20
FEATURES = _OF_AN_ENTRY + SIGNS + _OF_ANY
# The places of those that say how much of the account an entry explains: its mass, its strength and its own posts.
SUPPORT = [7, 8, 11]


def features(matches: Matches, lead: Lead, vector: Floats, nearest: Floats) -> list[float]:
    """`vector` is the name's, and `nearest` its cosine with every entry."""
    found = (
        *([0.0] * _OF_AN_ENTRY if lead.entry is None else _of_an_entry(matches, lead.entry, lead.posts)),
        *(lead.phrase.signs if lead.phrase else [0.0] * SIGNS),
        *_of_any(matches, lead, vector, nearest),
    )
    return list(map(float, found))


def _of_an_entry(matches: Matches, place: int, posts: list[int]) -> list[SupportsFloat]:
    count, cued = len(matches.texts), matches.cued[:, place]
    cues = set(matches.catalogue.cues[place])
    leading, owned = matches.match.argmax(1) == place, matches.owners == place
    stronger = matches.strength > matches.strength[place]
    in_field = matches.catalogue.fields[matches.owners[matches.owners >= 0]] == matches.catalogue.fields[place]
    return [
        1,
        matches.match[posts[:3], place].mean(),
        matches.match[posts[0], place],
        matches.cosines[posts, place].mean(),
        matches.cosines[:, place].mean(),
        matches.cosines[:, place].mean() - matches.cosines.mean(0).max(),
        log1p(matches.mass[place]),
        matches.mass[place] / max(matches.mass.max(), 1e-6),
        matches.strength[place] / max(matches.strength.max(), 1e-6),
        log1p(leading.sum()),
        leading.mean(),
        log1p(owned.sum()),
        owned.mean(),
        (matches.match[owned, place] - LEAST_MATCH).sum() ** 0.5,
        log1p(stronger.sum()),
        log1p((matches.match.mean(0) > matches.match[:, place].mean()).sum()),
        matches.about[posts][:, stronger].mean(0).max(initial=0),
        (matches.match[posts].max(1) - matches.match[posts, place]).mean(),
        in_field.sum() / count,
        np.log1p(np.sort(cued)[-2:]).prod(),
        # An interest that the catalogue lacks leaves its posts to the nearest entries, whose cues they do not have.
        max((len(own.intersection(posts)) / len(posts) for key, own in matches.themes if key not in cues), default=0),
        (cued > 0).sum() / count,
        (cued[posts] > 0).mean(),
        log1p(len(cues & set().union(*(matches.cues[post] for post in posts)))),
    ]


def _of_any(matches: Matches, lead: Lead, vector: Floats, nearest: Floats) -> list[SupportsFloat]:
    count, keys = len(matches.texts), terms(lead.name.removeprefix("the "))
    posts_with = [sum(key in post for post in matches.terms) for key in keys]
    literal = len(lead.phrase.posts) if lead.phrase else 0
    cosines, cued = np.sort(matches.vectors @ vector), matches.catalogue.with_cue(keys)
    return [
        log1p(count),
        log1p(len(lead.posts)),
        len(lead.posts) / count,
        log1p(literal),
        literal / count,
        log1p(min(posts_with)),
        log1p(max(posts_with)),
        len(keys),
        lead.name != lead.name.lower(),
        fmean(map(matches.is_word, lead.name.split())),
        max(map(len, keys)) / 10,
        cosines[-3:].mean(),
        cosines.mean(),
        nearest.max(),
        matches.catalogue.offered[nearest.argmax()],
        bool(cued),
        matches.strength[cued].max(initial=0) / max(matches.strength.max(), 1e-6),
        matches.catalogue.offered[matches.match[lead.posts].argmax(1)].mean(),
        matches.match[lead.posts].max(1).mean(),
        matches.cued[lead.posts, matches.owners[lead.posts]].mean(),
    ]
