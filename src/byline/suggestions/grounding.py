"""Keeping a suggestion to what its source says."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

import regex

from byline.suggestions.checks import numbers
from byline.text.stopwords import stop_words
from byline.text.words import HAN, content_words, stem, stems, words

# The last word of a text that is still growing may be only the start of a word or of a number.
_LAST_WORD = regex.compile(r"(?r)(?:[\p{L}\p{N}'’]|(?<=\d)[.,])+$")
_NAME = regex.compile(r"(?<=[\p{L}\p{N},] )\p{Lu}\p{L}+|\b\p{L}+\p{Lu}\p{L}*")
# These say a word twice for a plural or for stress.
_DOUBLING = frozenset({"bn", "hi", "id", "ja", "ko", "ms", "th", "tl", "tr", "ur", "vi", "zh"})


class Source:
    """The texts that a suggestion is written from."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts_with: Counter[str] = Counter()  # How many of the texts hold each stem.
        self.numbers: set[str] = set()
        for text in texts:
            self.texts_with.update(set(stems(text)))
            self.numbers |= numbers(text)

    def has(self, word: str) -> bool:
        return stem(word) in self.texts_with

    def lacks(self, text: str) -> list[str]:
        """The content words of `text` that the source does not have."""
        return [word for word in content_words(text) if not self.has(word)]

    def invents(self, text: str, is_word: Callable[[str], bool]) -> bool:
        """Whether `text` has a number, a name or a made-up word that the source lacks."""
        if not numbers(text) <= self.numbers:
            return True
        lacking = self.lacks(text)
        # In Title Case, a capital does not mark a name.
        in_sentence_case = any(word.islower() and content_words(word) for word in text.split())
        names = words(" ".join(_NAME.findall(text))) if in_sentence_case else []
        return any(word in names or not (HAN.match(word) or is_word(word)) for word in lacking)


def settled_part(text: str) -> str:
    return _LAST_WORD.sub("", text)


def repeats(text: str, most_uses: int, language: str = "en") -> bool:
    """Whether `text` has "tips tips", "tips and tips", a phrase twice, or a content word over `most_uses` times."""
    found = [word for word in words(text) if word != "and"]
    counted = content_words(text)
    # French "nous nous" and German "die die" are correct.
    exempt = frozenset() if language == "en" else stop_words(language)
    pairs = () if language in _DOUBLING else pairwise(found)
    phrases = list(zip(*(found[start:] for start in range(most_uses + 1)), strict=False))
    return (
        any(first == second and first.isalpha() and first not in exempt for first, second in pairs)
        or len(set(phrases)) < len(phrases)
        or any(count > most_uses for count in Counter(stem(word) for word in counted if word not in exempt).values())
    )
