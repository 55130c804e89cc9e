"""Everything that a bio could name: entries of the catalogue and recurring phrases, each with its evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import log1p
from statistics import fmean
from typing import NamedTuple

import numpy as np
import regex

from byline.bios.catalogue import PLACE, Catalogue, cue_key
from byline.bios.phrases import SIGNS, Phrase, recurring_phrases
from byline.bios.private import has_contact_details, private_matters
from byline.model.runtime import Floats
from byline.suggestions.wishes import Wishes, mentions
from byline.text.terms import pieces, term, terms

_CHARACTERS_READ, _CHARACTERS_OF_A_REMARK = 1_000, 200
_ENTRIES, _BROAD_ENTRIES, _PHRASES = 24, 12, 50
_CUE_GAIN = 0.2
# A post is about an entry that matches it this well, and nearly as well as any other does.
_LEAST_MATCH, _MARGIN = 0.25, 0.22
_TEMPERATURE = 0.05
_LEAST_POSTS = 2
_MOST_SHUNNED_SHARE = 0.5
_LIKE_AN_AVOIDED_WORD = 0.7
_FIRST_PERSON = regex.compile(r"(?i)\b(?:i|my|me|we|our)\b|^\p{L}+ed (?:the|a|an|some)\b")
_LEAST_FIRST_PERSON_SHARE = 0.3
_PULL_OF_A_STRONG_ENTRY = 0.15
_OF_AN_ENTRY, _OF_ANY = 23, 19
FEATURES = _OF_AN_ENTRY + SIGNS + _OF_ANY


class Candidate(NamedTuple):
    name: str
    doing: str  # What may follow "I", where the posts are about the author's own doings.
    posts: list[int]  # Those that support it, the clearest first.
    entry: int  # Its place in the catalogue, or -1 for a phrase.
    vector: Floats
    features: list[float]


@dataclass(frozen=True)
class Matcher:
    catalogue: Catalogue
    embed: Callable[[Sequence[str]], Floats]
    compare: Callable[[Floats], Floats]  # Unit vectors, to their cosine with every entry's.
    is_word: Callable[[str], bool]

    def candidates(self, texts: Sequence[str], vectors: Floats, wishes: Wishes) -> list[Candidate]:
        """Nothing private or avoided is among them, nor anything that mostly occurs in posts on such matters."""
        posts = _Posts(self, texts, vectors)
        shunned = posts.private() | posts.about[:, self._avoided_entries(wishes)].any(1)
        # A word that is said mostly beside an illness or a child, such as the child's name, gives it away.
        telling = shunned | [bool(private_matters(text[:_CHARACTERS_OF_A_REMARK])) for text in texts]
        found = [
            lead
            for lead in posts.leads()
            if (telling if lead.entry is None else shunned)[lead.posts].mean() <= _MOST_SHUNNED_SHARE
            and not self._is_unstated_place(lead, texts)
            and not (private_matters(lead.name) or has_contact_details(lead.name) or wishes.shuns(lead.name))
        ]
        if not found:
            return []
        names, avoided = np.split(self.embed([*(lead.name for lead in found), *wishes.avoid]), [len(found)])
        return [
            posts.candidate(lead, name, nearest, wishes)
            for lead, name, nearest in zip(found, names, self.compare(names), strict=True)
            if not (avoided @ name >= _LIKE_AN_AVOIDED_WORD).any()
            and (lead.entry is not None or not self.catalogue.private[nearest.argmax()] or nearest.max() < _LEAST_MATCH)
        ]

    def _is_unstated_place(self, lead: "_Lead", texts: Sequence[str]) -> bool:
        if lead.entry is None or self.catalogue.entries[lead.entry].field != PLACE:
            return False
        name = lead.name.removeprefix("the ").casefold()
        return sum(name in text.casefold() for text in texts) < _LEAST_POSTS

    def _avoided_entries(self, wishes: Wishes) -> list[int]:
        named = {cue_key(terms(subject)) for subject in wishes.avoid}
        return [
            place
            for place, entry in enumerate(self.catalogue.entries if named else ())
            if self.catalogue.cues[place][0] in named or any(mentions(entry.field, subject) for subject in wishes.avoid)
        ]


class _Lead(NamedTuple):
    name: str
    posts: list[int]
    entry: int | None
    phrase: Phrase | None


class _Posts:
    """One account's posts, matched to the catalogue by meaning and by cue words."""

    def __init__(self, matcher: Matcher, texts: Sequence[str], vectors: Floats) -> None:
        self._matcher, self._catalogue, self._texts, self._vectors = matcher, matcher.catalogue, texts, vectors
        self._pieces = [pieces(text[:_CHARACTERS_READ]) for text in texts]
        keys = [list(map(term, post)) for post in self._pieces]
        self._terms, self._cues = list(map(set, keys)), [set(self._catalogue.cues_in(post)) for post in keys]
        self._cosines, self._cued = matcher.compare(vectors), self._catalogue.weights(list(map(sorted, self._cues)))
        self._match = self._cosines + _CUE_GAIN * np.tanh(self._cued / 2)
        best = self._match.max(1, keepdims=True)
        self.about = (self._match >= _LEAST_MATCH) & (self._match >= best - _MARGIN)
        shares = np.exp((self._match - best) / _TEMPERATURE) * self.about
        self._mass = (shares / shares.sum(1, keepdims=True).clip(1)).sum(0)
        self._strength = ((self._match - _LEAST_MATCH + 0.05) * self.about).sum(0) * self._catalogue.offered
        # A post that could be about several things is most likely about what the account's others are.
        pulled = (self._match + _PULL_OF_A_STRONG_ENTRY * np.log1p(self._strength + self._mass)) * self.about
        self._owners = np.where(self.about.any(1), pulled.argmax(1), -1)

    def private(self) -> np.ndarray:
        found: np.ndarray = self._catalogue.private[self._match.argmax(1)] & self.about.any(1)
        return found

    def leads(self) -> Iterator[_Lead]:
        phrases = {phrase.terms: phrase for phrase in recurring_phrases(self._pieces, _PHRASES)}
        supported = self._catalogue.offered & (self.about.sum(0) >= _LEAST_POSTS)
        # A broad interest, such as travel, fits every post fairly well and none best.
        rankings = ((self._strength + 0.3 * self._mass, _ENTRIES), (self._match.mean(0), _BROAD_ENTRIES))
        tops = (np.argsort(-scores * supported, kind="stable")[:most].tolist() for scores, most in rankings)
        for place in dict.fromkeys(place for top in tops for place in top if supported[place]):
            entry = self._catalogue.entries[place]
            posts = sorted(np.flatnonzero(self.about[:, place]).tolist(), key=lambda post: -self._match[post, place])
            yield _Lead(entry.name, posts, place, phrases.pop(terms(entry.name.removeprefix("the ")), None))
        yield from (_Lead(each.name, each.posts, None, each) for each in phrases.values() if each.stands_alone)

    def candidate(self, lead: _Lead, vector: Floats, nearest: Floats, wishes: Wishes) -> Candidate:
        own = np.mean([bool(_FIRST_PERSON.search(self._texts[post])) for post in lead.posts])
        doing = "" if lead.entry is None else self._catalogue.entries[lead.entry].doing
        features = [
            *([0.0] * _OF_AN_ENTRY if lead.entry is None else self._of_an_entry(lead.entry, lead.posts)),
            *(lead.phrase.signs if lead.phrase else [0.0] * SIGNS),
            *self._of_any(lead, vector, nearest),
        ]
        said = doing if own >= _LEAST_FIRST_PERSON_SHARE and not wishes.shuns(doing) else ""
        return Candidate(
            lead.name, said, lead.posts, -1 if lead.entry is None else lead.entry, vector, list(map(float, features))
        )

    def _of_an_entry(self, place: int, posts: list[int]) -> list[float]:
        count, cued = len(self._texts), self._cued[:, place]
        cues = set(self._catalogue.cues[place])
        leading, owned = self._match.argmax(1) == place, self._owners == place
        stronger = self._strength > self._strength[place]
        in_field = self._catalogue.fields[self._owners[self._owners >= 0]] == self._catalogue.fields[place]
        return [
            1,
            self._match[posts[:3], place].mean(),
            self._match[posts[0], place],
            self._cosines[posts, place].mean(),
            self._cosines[:, place].mean(),
            self._cosines[:, place].mean() - self._cosines.mean(0).max(),
            log1p(self._mass[place]),
            self._mass[place] / self._mass.max(),
            self._strength[place] / self._strength.max(),
            log1p(leading.sum()),
            leading.mean(),
            log1p(owned.sum()),
            owned.mean(),
            (self._match[owned, place] - _LEAST_MATCH).sum() ** 0.5,
            log1p(stronger.sum()),
            log1p((self._match.mean(0) > self._match[:, place].mean()).sum()),
            self.about[posts][:, stronger].mean(0).max(initial=0),
            (self._match[posts].max(1) - self._match[posts, place]).mean(),
            in_field.sum() / count,
            np.log1p(np.sort(cued)[-2:]).prod(),
            (cued > 0).sum() / count,
            (cued[posts] > 0).mean(),
            log1p(len(cues & set().union(*(self._cues[post] for post in posts)))),
        ]

    def _of_any(self, lead: _Lead, vector: Floats, nearest: Floats) -> list[float]:
        count, keys = len(self._texts), terms(lead.name.removeprefix("the "))
        posts_with = [sum(key in post for post in self._terms) for key in keys]
        literal = len(lead.phrase.posts) if lead.phrase else 0
        cosines, cued = np.sort(self._vectors @ vector), self._catalogue.with_cue(keys)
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
            fmean(map(self._matcher.is_word, lead.name.split())),
            max(map(len, keys)) / 10,
            cosines[-3:].mean(),
            cosines.mean(),
            nearest.max(),
            self._catalogue.offered[nearest.argmax()],
            bool(cued),
            self._strength[cued].max(initial=0) / max(self._strength.max(), 1e-6),
            self._catalogue.offered[self._match[lead.posts].argmax(1)].mean(),
            self._match[lead.posts].max(1).mean(),
        ]
