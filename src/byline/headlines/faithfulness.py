"""Signs that a headline says what its draft does. True words can still be joined into a false statement."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from byline.suggestions.checks import numbers
from byline.text.sentences import sentences
from byline.text.stopwords import STOP_WORDS
from byline.text.words import stem, words

_NEAR = 4
_LEAST_CONTENT_WORDS = 3
_NEGATIONS = frozenset({"no", "not", "never", "nothing", "without", "cannot", "nobody"})
# These state how two things bear on each other.
_RELATIONS = frozenset({"by", "because", "when", "while", "until", "after", "before", "than", "instead", "so", "if"})


class Signs(NamedTuple):
    far_pairs: float  # Neighbouring content words that share no sentence of the draft.
    loose_pairs: float  # Those that share one, but not closely and in this order.
    copied_pairs: float  # The share of its pairs of words that the draft has.
    sentences: float  # The logarithm of how many of the draft's it takes to supply its words.
    new_relations: float
    new_counts: float  # Numbers that count something else in the draft.
    new_possessives: float  # As in "a rabbit's gut", where the draft only has both words.
    changed_negation: float
    length: float
    shortness: float


# In units of the search's score. docs/methods.md says how they were chosen.
_WEIGHTS = Signs(
    far_pairs=-0.22,
    loose_pairs=-0.11,
    copied_pairs=0.8,
    sentences=-0.47,
    new_relations=-0.35,
    new_counts=-1.0,
    new_possessives=-1.0,
    changed_negation=-0.4,
    length=-0.08,
    shortness=-0.2,
)


class Draft:
    """Where each word of an English draft is."""

    def __init__(self, text: str) -> None:
        self._sentences = [words(sentence) for sentence in sentences(text)]
        self._words = {word for sentence in self._sentences for word in sentence}
        self._places: dict[str, dict[int, list[int]]] = {}
        self._pairs: set[tuple[str, str]] = set()
        for number, sentence in enumerate(self._sentences):
            keys = list(map(_key, sentence))
            self._pairs.update(pairwise(keys))
            for place, key in enumerate(keys):
                self._places.setdefault(key, {}).setdefault(number, []).append(place)

    def faithfulness(self, headline: str) -> float:
        return sum(weight * sign for weight, sign in zip(_WEIGHTS, self.signs(headline), strict=True))

    def is_misspelt_in(self, headline: str, is_word: Callable[[str], bool]) -> bool:
        """Whether `headline` makes a wrong -ing form of one of its words, such as "measureing"."""
        doubtful = [
            word for word in words(headline) if word.endswith("ing") and word not in self._words and not is_word(word)
        ]
        if not doubtful:
            return False
        from simplemma import is_known  # Loads a dictionary.

        return not all(is_known(word, "en") for word in doubtful)

    def signs(self, headline: str) -> Signs:
        said = words(headline)
        keys = list(map(_key, said))
        content = [key for key, word in zip(keys, said, strict=True) if word not in STOP_WORDS]
        known = [key for key in content if key in self._places]
        gaps = [self._gap(*pair) for pair in pairwise(known)]
        sources = self._sources(set(known))
        negated = bool(sources) and any(map(_negates, self._around(sources[0], known)))
        return Signs(
            far_pairs=gaps.count(None),
            loose_pairs=sum(gap is not None and not 0 < gap <= _NEAR for gap in gaps),
            copied_pairs=sum(pair in self._pairs for pair in pairwise(keys)) / max(1, len(keys) - 1),
            sentences=log1p(len(sources)),
            new_relations=sum(self._is_misplaced(keys[at:]) for at, word in enumerate(said) if word in _RELATIONS),
            new_counts=sum(self._is_misplaced(keys[at:]) for at, word in enumerate(said) if numbers(word)),
            new_possessives=sum(word.endswith("'s") and word not in self._words for word in said),
            changed_negation=negated != any(map(_negates, said)),
            length=len(said),
            shortness=max(0, _LEAST_CONTENT_WORDS - len(content)),
        )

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
