"""Everything that a bio could name: entries of the catalogue and recurring phrases, each with its evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
import regex

from byline.bios.catalogue import PLACE, Catalogue, cue_key
from byline.bios.features import features
from byline.bios.matches import LEAST_MATCH, LEAST_POSTS, Lead, Matches
from byline.bios.private import has_contact_details, private_matters
from byline.model.runtime import Floats
from byline.suggestions.wishes import Wishes, mentions
from byline.text.terms import terms

_CHARACTERS_OF_A_REMARK = 200
_HALF = 0.5
_LIKE_AN_AVOIDED_WORD = 0.7
_FIRST_PERSON = regex.compile(r"(?i)\b(?:i|my|me|we|our)\b|^\p{L}+ed (?:the|a|an|some)\b")
_LEAST_FIRST_PERSON_SHARE = 0.3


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
        matches = Matches(self.catalogue, texts, vectors, self.compare(vectors), self.is_word)
        shunned = matches.private() | matches.about[:, self._avoided_entries(wishes)].any(1)
        # A word that is often said beside an illness or a child, such as the child's name, gives it away.
        telling = shunned | [bool(private_matters(text[:_CHARACTERS_OF_A_REMARK])) for text in texts]
        found = [
            lead
            for lead in matches.leads()
            if (telling[lead.posts].mean() < _HALF if lead.entry is None else shunned[lead.posts].mean() <= _HALF)
            and not self._is_unstated_place(lead, texts)
            and not (private_matters(lead.name) or has_contact_details(lead.name) or wishes.shuns(lead.name))
        ]
        if not found:
            return []
        names, avoided = np.split(self.embed([*(lead.name for lead in found), *wishes.avoid]), [len(found)])
        return [
            Candidate(
                lead.phrase.item if lead.phrase and lead.entry is None else lead.name,
                self._doing(lead, texts, wishes),
                lead.posts,
                -1 if lead.entry is None else lead.entry,
                name,
                features(matches, lead, name, nearest),
            )
            for lead, name, nearest in zip(found, names, self.compare(names), strict=True)
            if not (avoided @ name >= _LIKE_AN_AVOIDED_WORD).any()
            and (lead.entry is not None or not self.catalogue.private[nearest.argmax()] or nearest.max() < LEAST_MATCH)
        ]

    def _doing(self, lead: Lead, texts: Sequence[str], wishes: Wishes) -> str:
        doing = "" if lead.entry is None else self.catalogue.entries[lead.entry].doing
        if not doing or wishes.shuns(doing):
            return ""
        own = fmean(bool(_FIRST_PERSON.search(texts[post])) for post in lead.posts)
        return doing if own >= _LEAST_FIRST_PERSON_SHARE else ""

    def _is_unstated_place(self, lead: Lead, texts: Sequence[str]) -> bool:
        if lead.entry is None or self.catalogue.entries[lead.entry].field != PLACE:
            return False
        name = lead.name.removeprefix("the ").casefold()
        return sum(name in text.casefold() for text in texts) < LEAST_POSTS

    def _avoided_entries(self, wishes: Wishes) -> list[int]:
        named = {cue_key(terms(subject)) for subject in wishes.avoid}
        return [
            place
            for place, entry in enumerate(self.catalogue.entries if named else ())
            if self.catalogue.cues[place][0] in named or any(mentions(entry.field, subject) for subject in wishes.avoid)
        ]
