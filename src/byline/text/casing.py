"""Letter case: telling which a headline is in, and putting it in another."""

from collections import Counter, defaultdict
from typing import Literal

import regex

from byline.text.stopwords import STOP_WORDS

Case = Literal["sentence", "title", "lower", "upper"]

_WORD = regex.compile(r"(?<![\w'’./@#])\p{L}[\p{L}\p{N}]*(?:['’]\p{L}+)?")
_INSIDE_A_SENTENCE = regex.compile(r"(?<=[\p{L}\p{N},] )\p{L}[\p{L}\p{N}]*")
_OPENS_A_SENTENCE = regex.compile(r"(?<=^\W*|[!?] |\p{Ll}{3}\. )\p{L}[\p{L}\p{N}]*")
_MINOR = frozenset("a an the and or but nor of to in on at by for as with from into via vs".split())  # noqa: SIM905
_LEAST_TITLE_SHARE = 0.75
_LONGEST_ACRONYM = 4


def case_of(text: str) -> Case | None:
    """None where the text does not show it, as one word or Chinese does not."""
    found = [word for word in _WORD.findall(text) if word.lower() != word.upper()]
    if len(found) > 1 and text.isupper():
        return "upper"
    if found and found[0].islower():
        return "lower"
    # "NASA" and "iPhone" look the same in either case.
    telling = [word for word in found[1:] if word.lower() not in _MINOR and word[1:].islower()]
    if not telling:
        return None
    return "title" if sum(word[0].isupper() for word in telling) >= _LEAST_TITLE_SHARE * len(telling) else "sentence"


def capitalises_minor_words(text: str) -> bool | None:
    minor = [word for word in _INSIDE_A_SENTENCE.findall(text) if word.lower() in _MINOR]
    return all(word[0].isupper() for word in minor) if minor else None


def title_case(text: str, *, every_word: bool = False) -> str:
    def raised(word: regex.Match[str]) -> str:
        inner = word.start() > 0 and word.end() < len(text) and not text[: word.start()].endswith(": ")
        return word[0] if inner and word[0] in _MINOR and not every_word else _capitalised(word[0])

    return _WORD.sub(raised, text)


def sentences_raised(text: str) -> str:
    return _OPENS_A_SENTENCE.sub(lambda word: _capitalised(word[0]), text)


def usual_form(forms: Counter[str]) -> str | None:
    """Of the ways that one word is written. Headings capitalise common words, so lower case counts double."""
    return max(forms, key=lambda form: forms[form] * (2.1 if form.islower() else 1), default=None)


class Spellings:
    """How a text writes each word inside its sentences, where a capital marks a name."""

    def __init__(self, text: str) -> None:
        self._forms: dict[str, Counter[str]] = defaultdict(Counter)
        for word, uses in Counter(_INSIDE_A_SENTENCE.findall(text)).items():
            if not (word.isupper() and len(word) > _LONGEST_ACRONYM):
                self._forms[word.lower()][word] = uses

    def of(self, word: str) -> str | None:
        """`word` as the text writes it."""
        return usual_form(self._forms.get(word.lower(), Counter()))

    def in_running_text(self, text: str) -> str:
        """`text` with capitals only where they belong to a word."""
        shouts = case_of(text) == "upper"

        def respelled(match: regex.Match[str]) -> str:
            word, *ending = regex.split("(?=['’])", match[0])
            if word.lower() == "i":
                word = "I"
            elif word.lower() in STOP_WORDS and (shouts or not word.isupper() or len(word) == 1):
                word = word.lower()
            elif shouts or word[1:].islower():
                word = self.of(word) or word.lower()
            return word + "".join(ending).lower()

        return _WORD.sub(respelled, text)

    def in_sentence_case(self, text: str) -> str:
        if case_of(text) in ("title", "lower", "upper"):
            return sentences_raised(self.in_running_text(text))
        return sentences_raised(_WORD.sub(lambda word: self._name(word[0]), text))

    def _name(self, word: str) -> str:
        """A word in lower case gets the capital that the text always gives it."""
        forms = self._forms.get(word, Counter())
        always = forms.total() > 1 and word not in forms and word not in STOP_WORDS
        return forms.most_common(1)[0][0] if always else word


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:] if word.islower() else word
