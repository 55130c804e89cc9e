"""One account's posts, matched to the catalogue by meaning and by cue words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from byline.bios.catalogue import Catalogue, cue_key
from byline.bios.phrases import Phrase, recurring_phrases
from byline.model.runtime import Floats
from byline.text.terms import pieces, term, terms

# A post is about an entry that matches it this well, and nearly as well as any other does.
LEAST_MATCH, _MARGIN = 0.25, 0.22
LEAST_POSTS = 2
_CHARACTERS_READ = 1_000
_ENTRIES, _WIDE_ENTRIES, _PHRASES = 24, 12, 50
_CUE_GAIN = 0.2
_TEMPERATURE = 0.05
_PULL_OF_A_STRONG_ENTRY = 0.15


class Lead(NamedTuple):
    name: str
    posts: list[int]
    entry: int | None  # Its place in the catalogue.
    phrase: Phrase | None  # An entry has one too if the posts repeat its name.


class Matches:
    """Its tables are [posts, entries]."""

    def __init__(
        self,
        catalogue: Catalogue,
        texts: Sequence[str],
        vectors: Floats,
        cosines: Floats,
        is_word: Callable[[str], bool],
    ) -> None:
        """`cosines` are those of the posts' `vectors` with the entries'."""
        self.catalogue, self.texts, self.vectors, self.is_word = catalogue, texts, vectors, is_word
        written = [pieces(text[:_CHARACTERS_READ]) for text in texts]
        self._phrases, keys = recurring_phrases(written, _PHRASES), [list(map(term, post)) for post in written]
        rare = (each for each in self._phrases if len(each.posts) > LEAST_POSTS and not is_word(each.name))
        self.themes = [(cue_key(each.terms), set(each.posts)) for each in rare]
        self.terms, self.cues = list(map(set, keys)), [set(self.catalogue.cues_in(post)) for post in keys]
        self.cosines, self.cued = cosines, self.catalogue.weights(list(map(sorted, self.cues)))
        self.match = self.cosines + _CUE_GAIN * np.tanh(self.cued / 2)
        best = self.match.max(1, keepdims=True)
        self.about = (self.match >= LEAST_MATCH) & (self.match >= best - _MARGIN)
        shares = np.exp((self.match - best) / _TEMPERATURE) * self.about
        self.mass = (shares / shares.sum(1, keepdims=True).clip(1)).sum(0)
        self.strength = ((self.match - LEAST_MATCH + 0.05) * self.about).sum(0) * self.catalogue.offered
        # A post that could be about several things is most likely about what the account's others are.
        pulled = (self.match + _PULL_OF_A_STRONG_ENTRY * np.log1p(self.strength + self.mass)) * self.about
        self.owners = np.where(self.about.any(1), pulled.argmax(1), -1)

    def private(self) -> np.ndarray:
        found: np.ndarray = self.catalogue.private[self.match.argmax(1)] & self.about.any(1)
        return found

    def leads(self) -> Iterator[Lead]:
        phrases = {phrase.terms: phrase for phrase in self._phrases}
        supports = self.about.copy()
        for place, in_its_fields in self.catalogue.broad.items():
            supports[:, place] |= (self.owners >= 0) & in_its_fields[self.owners]
        supported = self.catalogue.offered & (supports.sum(0) >= LEAST_POSTS)
        # The best entries by their own posts, and those that fit all posts fairly well.
        rankings = ((self.strength + 0.3 * self.mass, _ENTRIES), (self.match.mean(0), _WIDE_ENTRIES))
        tops = (np.argsort(-scores * supported, kind="stable")[:most].tolist() for scores, most in rankings)
        for place in filter(supported.__getitem__, dict.fromkeys(chain(*tops, self.catalogue.broad))):
            entry = self.catalogue.entries[place]
            posts = sorted(np.flatnonzero(supports[:, place]).tolist(), key=lambda post: -self.match[post, place])
            yield Lead(entry.name, posts, place, phrases.pop(terms(entry.name.removeprefix("the ")), None))
        yield from (Lead(each.name, each.posts, None, each) for each in phrases.values() if each.item)
