"""What a user asks to have in a suggestion, or to have left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import regex

from byline.errors import BylineError
from byline.text.cleaning import ADDRESS, clean
from byline.text.words import HAN, stem, stems, words

MOST_FOCUS, MOST_AVOID, MOST_CHARACTERS = 4, 100, 60
_COST_OF_A_MISSED_FOCUS = 10.0

# Words or interests: a list, or one string with commas between them.
Subjects = str | Iterable[str] | None


@dataclass(frozen=True)
class Wishes:
    focus: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()

    @classmethod
    def of(cls, focus: Subjects, avoid: Subjects) -> Self:
        wishes = cls(_subjects("--focus", focus, MOST_FOCUS), _subjects("--avoid", avoid, MOST_AVOID))
        if both := [subject for subject in wishes.focus if wishes.shuns(subject)]:
            raise BylineError(f"--focus asks for {both[0]!r}, which --avoid rules out. Leave it out of one of them.")
        return wishes

    def shuns(self, text: str) -> bool:
        return any(mentions(text, subject) for subject in self.avoid)

    def most_uses_of_a_word(self) -> int:
        """A text may repeat a word as often as the focus does."""
        return max(Counter(stems(", ".join(self.focus))).values(), default=1)

    def cost(self, text: str) -> float:
        """What `text` loses in the ranking, for the focus that it misses."""
        return _COST_OF_A_MISSED_FOCUS * len(self.missed(text))

    def missed(self, text: str) -> list[str]:
        return [subject for subject in self.focus if not mentions(text, subject)]


def mentions(text: str, subject: str) -> bool:
    """Whether `text` has the words of `subject` in a row, in any of their forms."""
    if HAN.search(subject):
        return subject.casefold() in text.casefold()
    return _stemmed(subject) in _stemmed(text)


def _stemmed(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "


def _subjects(option: str, given: Subjects, most: int) -> tuple[str, ...]:
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given] * (given is not None)
    if not all(isinstance(item, str) for item in items):
        raise BylineError(f"{option} takes words or interests, as a string or a list of strings.")
    parts = [part.strip() for item in items for part in regex.split("[,，、]", str(item)) if part.strip()]
    for part in parts:
        if len(part) > MOST_CHARACTERS or ADDRESS.search(part) or not words(part):
            raise BylineError(
                f"{option} takes words or interests of up to {MOST_CHARACTERS} characters, with no link or handle, "
                f"and {part[:MOST_CHARACTERS]!r} is not one."
            )
    found = tuple(dict.fromkeys(clean(part).lstrip("#") for part in parts))
    if len(found) > most:
        raise BylineError(f"{option} takes at most {most} words or interests. Leave some out.")
    return found
