"""Signs that a headline says what its draft does. True words can still be joined into a false statement."""

from collections import Counter, defaultdict
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from byline.suggestions.checks import numbers
from byline.text.sentences import sentences
from byline.text.stopwords import STOP_WORDS
from byline.text.words import stem, words

_NEAR = 4
_MAIN_WORDS = 6
_NEGATIONS = frozenset({"no", "not", "never", "nothing", "without", "cannot", "nobody"})
# These state how two things bear on each other.
_RELATIONS = frozenset({"by", "because", "when", "while", "until", "after", "before", "than", "instead", "so", "if"})
_STOP_WORD_STARTS = frozenset(word[:stop] for word in STOP_WORDS for stop in range(1, len(word) + 1))
_CLAIMS = frozenset({"i", "we", "why", "is", "are", "was", "were", "has", "have", "can", "will"})


class Signs(NamedTuple):
    new_words: float  # That the draft lacks.
    far_pairs: float  # Neighbouring content words that share no sentence of the draft.
    loose_pairs: float  # Those that share one, but not closely and in this order.
    copied_pairs: float  # The share of its pairs of words that the draft has.
    sentences: float  # How many of the draft's it takes to supply its words.
    new_relations: float
    new_counts: float
    changed_negation: float
    main_words: float  # The share of the draft's most repeated words that it has.
    opening_words: float  # The share of its words that are in the draft's first sentence.
    repeats: float
    length: float
    shortness: float
    claims: float


class Draft:
    """Where each word of a draft is."""

    def __init__(self, text: str) -> None:
        self._sentences = [words(sentence) for sentence in sentences(text)]
        self._places: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._pairs: set[tuple[str, str]] = set()
        self._followers: dict[str, dict[str, str]] = {}
        uses: Counter[str] = Counter()
        for number, sentence in enumerate(self._sentences):
            keys = list(map(_key, sentence))
            self._pairs.update(pairwise(keys))
            uses.update(
                dict.fromkeys((key for key, word in zip(keys, sentence, strict=True) if word not in STOP_WORDS), 1)
            )
            for place, key in enumerate(keys):
                self._places[key][number].append(place)
        self._main = {key: log1p(count - 1) for key, count in uses.most_common(_MAIN_WORDS)}

    def signs(self, headline: str) -> Signs:
        said = words(headline)
        keys = list(map(_key, said))
        content = [key for key, word in zip(keys, said, strict=True) if word not in STOP_WORDS]
        known = [key for key in content if key in self._places]
        gaps = [self._gap(*pair) for pair in pairwise(known)]
        sources = self._sources(set(known))
        negated = bool(sources) and any(map(_negates, self._around(sources[0], known)))
        return Signs(
            new_words=len(content) - len(known),
            far_pairs=gaps.count(None),
            loose_pairs=sum(gap is not None and not 0 < gap <= _NEAR for gap in gaps),
            copied_pairs=sum(pair in self._pairs for pair in pairwise(keys)) / max(1, len(keys) - 1),
            sentences=log1p(len(sources)),
            new_relations=sum(self._is_misplaced(keys[at:]) for at, word in enumerate(said) if word in _RELATIONS),
            new_counts=sum(self._is_misplaced(keys[at:]) for at, word in enumerate(said) if numbers(word)),
            changed_negation=negated != any(map(_negates, said)),
            main_words=sum(self._main.get(key, 0) for key in sorted(set(content))) / (sum(self._main.values()) or 1),
            opening_words=sum(0 in self._places[key] for key in known) / max(1, len(content)),
            repeats=len(content) - len(set(content)),
            length=len(said) / 10,
            shortness=max(0, 3 - len(content)),
            claims=not _CLAIMS.isdisjoint(said),
        )

    def is_followed_by(self, opening: str, *, whole: bool) -> bool:
        """Whether the last content word of `opening` comes, in the draft too, soon after the one before it.

        Unless the headline is `whole`, its last word may be unfinished. A colon starts anew.
        """
        said = words(opening.rpartition(": ")[2])
        unfinished = said.pop() if said and not whole and opening[-1].isalnum() else ""
        keys = [_key(word) for word in said if word not in STOP_WORDS][-2:]
        if len(keys) == 2 and keys[1] not in self._following(keys[0]):
            return False
        if not (unfinished and keys) or unfinished in _STOP_WORD_STARTS:
            return True
        following = self._following(keys[-1])
        return _key(unfinished) in following or any(word.startswith(unfinished) for word in following.values())

    def _following(self, key: str) -> dict[str, str]:
        """The words that come soon after `key`, by their own keys."""
        if key not in self._followers:
            spots = ((number, place) for number, places in self._places.get(key, {}).items() for place in places)
            near = (word for number, place in spots for word in self._sentences[number][place + 1 :][:_NEAR])
            self._followers[key] = {_key(word): word for word in near}
        return self._followers[key]

    def _is_misplaced(self, keys: list[str]) -> bool:
        """Whether the draft never has the first of `keys` just before the next content word."""
        after = next((key for key in keys[1:] if key not in STOP_WORDS), None)
        if after is None:
            return False
        gap = self._gap(keys[0], after) if keys[0] in self._places and after in self._places else None
        return gap is None or not 0 < gap <= _NEAR

    def _gap(self, first: str, second: str) -> int | None:
        """How far `second` is after `first` where they are closest in one sentence, preferring that order."""
        one, other = self._places[first], self._places[second]
        gaps = (
            after - before for number in one.keys() & other.keys() for before in one[number] for after in other[number]
        )
        return min(gaps, key=lambda gap: (gap <= 0, abs(gap)), default=None)

    def _sources(self, keys: set[str]) -> list[int]:
        """A few sentences that have all of `keys`, the one with most of them first."""
        found = []
        while keys:
            counts = Counter(number for key in keys for number in self._places[key])
            found.append(best := min(counts, key=lambda number: (-counts[number], number)))
            keys = {key for key in keys if best not in self._places[key]}
        return found

    def _around(self, number: int, keys: list[str]) -> list[str]:
        """The part of a sentence that holds `keys`, with the words just before it."""
        places = [place for key in keys for place in self._places[key].get(number, ())]
        return self._sentences[number][max(0, min(places) - 2) : max(places) + 1]


def _key(word: str) -> str:
    return word if word in STOP_WORDS else stem(word.removesuffix("'s"))


def _negates(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")
