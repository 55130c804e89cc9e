"""The list of everyday interests, each with the words that give it away."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from byline.model.runtime import Floats
from byline.text.stopwords import STOP_WORDS
from byline.text.terms import terms
from byline.text.words import stem, stems

PRIVATE_FIELDS = frozenset({"health", "faith", "sexuality", "politics", "family"})
CHATTER, PLACE = "chatter", "place"
# No one post is about these, and many accounts are. Each draws on all posts in its fields.
_BROAD = {
    "art": "art",
    "books": "books",
    "business": "work money",
    "fashion": "style",
    "food": "food",
    "music": "music",
    "nature": "nature outdoors",
    "photography": "art outdoors nature travel place",
    "programming": "tech",
    "science": "science",
    "technology": "tech",
    "the outdoors": "outdoors",
    "the stock market": "money",
    "travel": "travel place outdoors",
    "web development": "tech",
}
_LONGEST_CUE = 3
_GAIN_OF_THE_NAME = 0.6


class Entry(NamedTuple):
    name: str
    doing: str  # What follows "I" for someone who does it, or "".
    field: str
    cues: str  # Their keys, between spaces. The first is the name's.


def cue_key(cue: Sequence[str]) -> str:
    """From a cue's terms. Several are run together, as a hashtag has them."""
    return stem(cue[0]) if len(cue) == 1 else "".join(cue)


def shipped_entries() -> tuple[list[Entry], list[list[str]]]:
    """The entries that a new model is given, and for each one the texts that describe it."""
    lines = Path(__file__).with_name("interests.tsv").read_text(encoding="utf-8").splitlines()[1:]
    entries, descriptions = [], []
    for name, doing, field, cues, posts in (line.split("\t") for line in lines):
        keys = (cue_key(terms(cue)) for cue in (name.removeprefix("the "), *cues.split(", ")))
        entries.append(Entry(name, doing, field, " ".join(dict.fromkeys(keys))))
        descriptions.append([f"{name}: {cues}", name, *posts.split(" | ")])
    return entries, descriptions


class Catalogue:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.fields = np.unique([entry.field for entry in entries], return_inverse=True)[1]
        self.broad = {
            place: np.array([each.field in _BROAD[entry.name].split() for each in entries])
            for place, entry in enumerate(entries)
            if entry.name in _BROAD
        }
        self.private = np.array([entry.field in PRIVATE_FIELDS for entry in entries], bool)
        self.offered = ~self.private & np.array([entry.field != CHATTER for entry in entries], bool)
        self.cues = [entry.cues.split() for entry in entries]
        self._entries_with: dict[str, list[int]] = defaultdict(list)
        for place, cues in enumerate(self.cues):
            for cue in cues:
                self._entries_with[cue].append(place)

    @cached_property
    def words_of_names(self) -> frozenset[str]:
        """The stems of the interests that one word names, or says that someone does."""
        found = (stems(form) for entry in self.entries for form in (entry.name, entry.doing) if entry.field != CHATTER)
        return frozenset(own[0] for own in found if len(own) == 1)

    def with_cue(self, cue: Sequence[str]) -> list[int]:
        return self._entries_with.get(cue_key(cue), [])

    def cues_in(self, post: Sequence[str]) -> list[str]:
        """The keys of the cues among a post's terms."""
        runs = ("".join(post[at : at + size]) for size in range(1, _LONGEST_CUE + 1) for at in range(len(post)))
        stemmed = (stem(word) for word in post if word not in STOP_WORDS)
        return sorted(self._entries_with.keys() & {*runs, *stemmed} - STOP_WORDS)

    def named_in(self, text: Sequence[str]) -> list[Entry]:
        """The entries on offer whose names are among a text's terms."""
        places = (
            place for cue in self.cues_in(text) for place in self._entries_with[cue] if self.cues[place][0] == cue
        )
        return [self.entries[place] for place in places if self.offered[place]]

    def weights(self, posts: Sequence[Sequence[str]]) -> Floats:
        """[posts, entries], from each post's cues. A cue says less the more entries share it."""
        found = np.zeros((len(posts), len(self.entries)), np.float32)
        for row, cues in zip(found, posts, strict=True):
            for cue in cues:
                sharing = self._entries_with[cue]
                for place in sharing:
                    row[place] += len(sharing) ** -0.4 + _GAIN_OF_THE_NAME * (self.cues[place][0] == cue)
        return found
