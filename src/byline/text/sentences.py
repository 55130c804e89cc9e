"""Sentences, and the few of a long text that say most about it."""

from collections import Counter
from math import log1p, sqrt

import regex

from byline.text.words import stems

_BREAK = regex.compile(r"(?<=[^\s.]{2}[.!?।؟][\"'”’)]?)(?<!\b(?:Mr|Mrs|Ms|Dr|St|vs)\.)\s+|(?<=[。！？])(?![。！？”」])")
_SHARE_FOR_THE_OPENING = 0.5
_CLOSING_SENTENCES, _CLOSING_GAIN = 3, 1.2
_LEAST_WORDS = 6
_LEAST_SHARE_OF_LETTERS = 0.7


def sentences(text: str) -> list[str]:
    return [sentence for part in _BREAK.split(text) if (sentence := part.strip())]


def condensed(text: str, characters: int) -> str:
    """The opening of `text` and the most central of its other sentences, in their order."""
    if len(text) <= characters:
        return text
    found = sentences(text)
    own = [set(stems(sentence)) for sentence in found]
    sentences_with = Counter(word for words in own for word in words)

    def centrality(place: int) -> float:
        sentence = found[place]
        # Code and tables repeat their words too.
        if sum(map(str.isalpha, sentence)) < _LEAST_SHARE_OF_LETTERS * len(sentence):
            return 0.0
        shared = sum(sorted(log1p(sentences_with[word] - 1) for word in own[place]))
        gain = _CLOSING_GAIN if place >= len(found) - _CLOSING_SENTENCES else 1.0
        return gain * shared / sqrt(max(_LEAST_WORDS, len(own[place])))

    opening = int(_SHARE_FOR_THE_OPENING * characters)
    kept: dict[int, str] = {}
    for place, sentence in enumerate(found):
        if opening <= 0:
            break
        kept[place] = sentence
        opening -= len(sentence) + 1
        characters -= len(sentence) + 1
    for place in sorted(range(len(kept), len(found)), key=centrality, reverse=True):
        if len(found[place]) < characters and found[place] not in kept.values():
            kept[place] = found[place]
            characters -= len(found[place]) + 1
    return " ".join(kept[place] for place in sorted(kept))
