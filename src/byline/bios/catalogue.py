"""The list of everyday interests, each with the words that give it away."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from byline.model.runtime import Floats
from byline.text.terms import terms

PRIVATE_FIELDS = frozenset({"health", "faith", "sexuality", "politics", "family"})
CHATTER = "chatter"
_LONGEST_CUE = 3
_WEIGHT_OF_THE_NAME = 1.5


class Entry(NamedTuple):
    name: str
    doing: str  # What follows "I" for someone who does it, or "".
    field: str
    cues: Sequence[str]  # Terms, joined by spaces. The first is the name's.


def shipped_entries() -> tuple[list[Entry], list[list[str]]]:
    """The entries that a new model is given, and for each one the texts that describe it."""
    lines = Path(__file__).with_name("interests.tsv").read_text(encoding="utf-8").splitlines()[1:]
    entries, descriptions = [], []
    for name, doing, field, cues in (line.split("\t") for line in lines):
        keys = (" ".join(terms(cue)) for cue in (name.removeprefix("the "), *cues.split(", ")))
        entries.append(Entry(name, doing, field, list(dict.fromkeys(keys))))
        descriptions.append([f"{name}: {cues}"])
    return entries, descriptions


class Catalogue:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.private = np.array([entry.field in PRIVATE_FIELDS for entry in entries], bool)
        self.offered = ~self.private & np.array([entry.field != CHATTER for entry in entries], bool)
        # Without their spaces, so that hashtags match too.
        self._entries_with: dict[str, list[int]] = defaultdict(list)
        for place, entry in enumerate(entries):
            for cue in entry.cues:
                self._entries_with[cue.replace(" ", "")].append(place)

    def with_cue(self, cue: Sequence[str]) -> list[int]:
        return self._entries_with.get("".join(cue), [])

    def cues_in(self, post: Sequence[str]) -> list[str]:
        runs = ("".join(post[at : at + size]) for size in range(1, _LONGEST_CUE + 1) for at in range(len(post)))
        return sorted(self._entries_with.keys() & runs)

    def weights(self, posts: Sequence[Sequence[str]]) -> Floats:
        """[posts, entries], from each post's cues. A cue says less the more entries share it."""
        found = np.zeros((len(posts), len(self.entries)), np.float32)
        for row, cues in zip(found, posts, strict=True):
            for cue in cues:
                sharing = self._entries_with[cue]
                for place in sharing:
                    names = self.entries[place].cues[0].replace(" ", "") == cue
                    row[place] += _WEIGHT_OF_THE_NAME if names else len(sharing) ** -0.5
        return found
