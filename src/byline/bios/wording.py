"""A plan, and the bios that say what it holds and nothing more."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from byline.text.casing import sentences_raised
from byline.text.terms import pieces, term, terms

Voice = Literal["I", "we"]

# Words that claim nothing, which a bio may put around its interests.
GLUE = frozenset(
    """
    a about also an and are as at back between big bit care chat coming curious days dose else enjoy expect eye favourite
    find focus follow following for from here in interest interested interests into is it keen keep keeping like little
    lot lots love mainly mix more most mostly much notes occasional odd of often on other out plenty plus post posting
    posts rest share sharing side soft some sometimes spot subjects talk talking the then things think thinking this
    thoughts time to too topics up updates usually well what when with write writing you you'll
    """.split()  # noqa: SIM905
)
_PRONOUNS: dict[Voice, frozenset[str]] = {
    "I": frozenset({"i", "i'm", "my", "me"}),
    "we": frozenset({"we", "we're", "our", "us"}),
}
_MARKS = frozenset(",.:&")
# Without one of these between two interests, they would be said to have to do with each other.
_SEPARATORS = _MARKS | {"and", "plus", "when"}


class Interest(NamedTuple):
    name: str
    doing: str = ""  # What may follow "I" in its place.

    def forms(self) -> list[tuple[str, ...]]:
        return [terms(form) for form in (self.name.removeprefix("the "), self.doing) if form]


@dataclass(frozen=True)
class Plan:
    interests: tuple[Interest, ...]
    voice: Voice = "I"

    def __str__(self) -> str:
        """As the encoder reads it."""
        named = (f"{each.name} ({each.doing})" if each.doing else each.name for each in self.interests)
        return f"{self.voice}: {'; '.join(named)}"

    def listed(self) -> str:
        """The plainest bio."""
        *others, last = (each.name for each in self.interests)
        return sentences_raised(f"{', '.join(others)} and {last}." if others else f"{last}.")

    def is_said_by(self, text: str) -> bool:
        """Whether `text` names each interest once, and is otherwise glue."""
        return any(self._readings(pieces(text)))

    def may_open_with(self, text: str) -> bool:
        """Whether more could make `text` such a bio. Its last word may be unfinished."""
        said = pieces(text.rstrip("-'’"))
        if not said or list(self._readings(said)):
            return True
        start = _lowered(said[-1])
        return any(word.startswith(start) for word in self._words) and bool(list(self._readings(said[:-1])))

    @cached_property
    def _glue(self) -> frozenset[str]:
        return GLUE | _PRONOUNS[self.voice] | _MARKS

    @cached_property
    def _words(self) -> frozenset[str]:
        return self._glue | {_lowered(piece) for each in self.interests for piece in pieces(" ".join(each))}

    @cached_property
    def _forms(self) -> list[list[tuple[str, ...]]]:
        return [each.forms() for each in self.interests]

    def _readings(self, said: Sequence[str]) -> Iterator[bool]:
        """For each way to read `said` as the start of a bio, whether it is a whole one."""
        keys = tuple(map(term, said))
        begun = [(0, frozenset(range(len(self.interests))), True)]
        while begun:
            at, left, apart = begun.pop()
            if at == len(keys):
                yield not left
                continue
            if (word := _lowered(said[at])) in self._glue:
                begun.append((at + 1, left, apart or word in _SEPARATORS))
            for place, form in ((place, form) for place in left if apart for form in self._forms[place]):
                if keys[at : at + len(form)] == form:
                    begun.append((at + len(form), left - {place}, False))
                elif keys[at:] == form[: len(keys) - at]:
                    yield False


def named_in(bio: str, interests: Sequence[Interest]) -> list[int]:
    """The places of the interests that `bio` names, in its order. "Street photography" does not name "photography"."""
    starting: dict[str, list[tuple[tuple[str, ...], int]]] = {}
    for place, interest in enumerate(interests):
        for form in interest.forms():
            starting.setdefault(form[0], []).append((form, place))
    said, keys, found, at = pieces(bio), terms(bio), {}, 0
    while at < len(keys):
        fitting = [each for each in starting.get(keys[at], ()) if keys[at : at + len(each[0])] == each[0]]
        form, place = max(fitting, key=lambda each: len(each[0]), default=((), -1))
        # "Notes" and "writing" are glue far more often than they are interests.
        if len(form) > (said[at].lower() in GLUE):
            found[place] = None
        at += max(1, len(form))
    return list(found)


def voice_of(texts: Sequence[str]) -> Voice:
    """A club or a shop often says "we", and hardly ever "I"."""
    said = [set(map(_lowered, pieces(text[:300]))) for text in texts]
    one, many = (sum(not post.isdisjoint(_PRONOUNS[voice]) for post in said) for voice in _PRONOUNS)
    return "we" if many >= max(3, len(texts) / 4, 4 * one) else "I"


def _lowered(word: str) -> str:
    return word.lower().replace("’", "'")
