"""The topic model's words: which it knows, how an account uses them, and which of them guide a bio."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from byline.model.runtime import Floats

# Further down a topic's ranking, words have little to do with it.
_WORDS_OF_A_TOPIC = 200
# The commonest words of the vocabulary are filler that every account uses.
_FILLER_SHARE = 0.025
_LEAST_OWN_WORDS = 8


def build_vocabulary(accounts: Iterable[Mapping[str, int]], size: int, least_accounts: int) -> list[str]:
    """The words that most accounts use. A word of only a few accounts could identify them, and is never kept."""
    users = Counter(word for uses in accounts for word in uses)
    common = (word for word, count in users.items() if count >= least_accounts)
    return sorted(common, key=lambda word: (-users[word], word))[:size]


def own_words(topic: Sequence[str], uses: Counter[str], vocabulary: Sequence[str]) -> list[str]:
    """The words of a ranked topic that this person uses more than once.

    The topic model may never have met their interests. Where few words are left, those they repeat most are added.
    """
    filler = set(vocabulary[: int(_FILLER_SHARE * len(vocabulary))])
    repeated = {word: None for word, count in uses.most_common() if count > 1 and word not in filler}
    words = [word for word in topic[:_WORDS_OF_A_TOPIC] if word in repeated]
    others = (word for word in repeated if word not in words)
    return words + list(islice(others, max(0, _LEAST_OWN_WORDS - len(words))))


class Bags:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._places = {word: place for place, word in enumerate(vocabulary)}

    def __call__(self, accounts: Sequence[Mapping[str, int]]) -> Floats:
        """Word counts, [accounts, vocabulary]."""
        bags = np.zeros((len(accounts), len(self._places)), np.float32)
        for bag, uses in zip(bags, accounts, strict=True):
            known = {self._places[word]: count for word, count in uses.items() if word in self._places}
            bag[list(known)] = list(known.values())
        return bags
