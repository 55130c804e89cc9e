"""A plan, and the bios that say what it holds and nothing more."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from byline.text.casing import sentences_raised
from byline.text.memory import remembered
from byline.text.terms import pieces, term, terms

Voice = Literal["I", "we", "nobody"]
MOST_INTERESTS = 4

# Words that claim nothing, which a bio may put around its interests.
GLUE = frozenset(
    """
    a about all also an and are as at big bit curious dose enjoy expect eye fan favourite find follow following for here
    in interest interested interests into is just keen keep keeping like little lot lots love mainly mind mix more
    mostly much notes occasional odd of often on plenty plus post posting posts share sharing side soft some sometimes
    spot talk talking the things think thinking thoughts to too updates usually what when with write writing you you'll
    """.split()  # noqa: SIM905
)
# These say that some interests are lesser than others.
RANKING = frozenset({"bit", "little", "mainly", "mostly", "occasional", "odd", "side", "sometimes"})
_PRONOUNS: dict[Voice, frozenset[str]] = {
    "I": frozenset({"i", "i'm", "my", "me"}),
    "we": frozenset({"we", "we're", "our", "us"}),
    "nobody": frozenset(),
}
_MARKS = frozenset(",.:&")
# Without one of these between two interests, they would be said to have to do with each other.
_SEPARATORS = _MARKS | {"and", "plus", "when"}
_LINKS = frozenset({"and", ",", "&", "also", "mostly", "mainly", "sometimes", "often"})
_terms = remembered(10_000)(terms)


class Interest(NamedTuple):
    name: str
    doing: str = ""  # What may follow "I" in its place.

    def forms(self) -> list[tuple[str, ...]]:
        return [_terms(form) for form in (self.name.removeprefix("the "), self.doing) if form]


@dataclass(frozen=True)
class Plan:
    interests: tuple[Interest, ...]
    voice: Voice = "I"
    ranked: bool = False  # Whether the last interest is a lesser one, and apart from the first.

    def __str__(self) -> str:
        """As the encoder reads it."""
        named = (f"{each.name} ({each.doing})" if each.doing else each.name for each in self.interests)
        return f"{self.voice}{' mostly' * self.ranked}: {'; '.join(named)}"

    def listed(self) -> str:
        """The plainest bio."""
        *others, last = (each.name for each in self.interests)
        return sentences_raised(f"{', '.join(others)} and {last}." if others else f"{last}.")

    def is_said_by(self, text: str) -> bool:
        """Whether `text` names each interest once, and is otherwise glue."""
        return any(self._readings(pieces(text)))

    def may_open_with(self, text: str) -> bool:
        """Whether more could make `text` such a bio. Its last word may be unfinished."""
        said = pieces(text.rstrip("-'’+"))
        if not said or list(self._readings(said)):
            return True
        start = _lowered(said[-1])
        return any(word.startswith(start) for word in self._words) and bool(list(self._readings(said[:-1])))

    @cached_property
    def _glue(self) -> frozenset[str]:
        return (GLUE if self.ranked else GLUE - RANKING) | _PRONOUNS[self.voice] | _MARKS

    @cached_property
    def _words(self) -> frozenset[str]:
        return self._glue | {_lowered(piece) for each in self.interests for piece in pieces(" ".join(each))}

    @cached_property
    def _forms(self) -> list[tuple[int, list[str], bool]]:
        """Each way to name an interest: its place, its words, and whether it is a verb phrase."""
        return [
            (place, list(map(_lowered, pieces(form))), is_verb)
            for place, each in enumerate(self.interests)
            for form, is_verb in ((each.name.removeprefix("the "), False), (each.doing, True))
            if form
        ]

    def _readings(self, said: Sequence[str]) -> Iterator[bool]:
        """For each way to read `said` as the start of a bio, whether it is a whole one."""
        said = list(map(_lowered, said))
        begun = [_Reading(0, frozenset(range(len(self.interests))))]
        while begun:
            reading = begun.pop()
            if not (rest := said[reading.at :]):
                yield not reading.left
                continue
            if rest[0] in self._glue and reading.takes(rest):
                begun.append(reading.after_glue(rest[0]))
            for place, form, is_verb in self._forms:
                if place not in reading.left or not reading.apart or not (reading.verb if is_verb else reading.noun):
                    continue
                if len(rest) < len(form):
                    yield from [False] * (rest == form[: len(rest)])
                elif rest[: len(form) - 1] == form[:-1] and _same_or_plural(rest[len(form) - 1], form[-1]):
                    after = _Reading(reading.at + len(form), reading.left - {place}, apart=False)
                    begun.append(after._replace(noun=not is_verb, verb=is_verb))


class _Reading(NamedTuple):
    at: int
    left: frozenset[int]  # The interests that are not yet named.
    apart: bool = True  # From the last one that was.
    noun: bool = True  # Whether an interest's name may come next, as it may not after "I", "my" or "I knit and".
    verb: bool = False  # Whether a verb phrase may, as after "I" and "I knit and".

    def takes(self, rest: list[str]) -> bool:
        """A model that is hardly trained copies its plan, with the colon after "I"."""
        if rest[0] in _MARKS:
            return self.at > 0 and (self.noun or not self.apart)
        return rest[:2] != ["things", "the"]

    def after_glue(self, word: str) -> _Reading:
        subject = word in ("i", "we")
        noun, verb = (self.noun, self.verb) if word in _LINKS else (not subject and word not in ("my", "our"), subject)
        return _Reading(self.at + 1, self.left, self.apart or word in _SEPARATORS, noun, verb)


def _same_or_plural(said: str, word: str) -> bool:
    return term(said) == term(word) and len(said) >= len(word) and "'" not in said.removeprefix(word)


def named_in(bio: str, interests: Sequence[Interest]) -> list[int]:
    """The places of the interests that `bio` names, in its order. "Street photography" does not name "photography"."""
    starting: dict[str, list[tuple[tuple[str, ...], int]]] = {}
    for place, interest in enumerate(interests):
        for form in interest.forms():
            starting.setdefault(form[0], []).append((form, place))
    said, keys, at = pieces(bio), terms(bio), 0
    found: dict[int, None] = {}
    while at < len(keys):
        fitting = [each for each in starting.get(keys[at], ()) if keys[at : at + len(each[0])] == each[0]]
        form, place = max(fitting, key=lambda each: len(each[0]), default=((), -1))
        # "Notes" and "writing" are glue far more often than they are interests.
        if len(form) > (said[at].lower() in GLUE):
            found[place] = None
        at += max(1, len(form))
    return list(found)


def voice_of(texts: Sequence[str]) -> Voice:
    """A club or a shop often says "we", and hardly ever "I". A news feed says neither."""
    said = [set(map(_lowered, pieces(text[:300]))) for text in texts]
    one, many = (sum(not post.isdisjoint(_PRONOUNS[voice]) for post in said) for voice in ("I", "we"))
    if many >= max(3, len(texts) / 4, 4 * one):
        return "we"
    return "I" if one >= max(len(texts) / 15, many / 2) else "nobody"


def plan_behind(bio: str, interests: Sequence[Interest], voice: Voice) -> Plan:
    """The plan that `bio` would be a wording of. `voice` is for a bio with no pronoun."""
    said = set(map(_lowered, pieces(bio)))
    voice = next((each for each, pronouns in _PRONOUNS.items() if said & pronouns), voice)
    named = named_in(bio, interests)[:MOST_INTERESTS]
    return Plan(tuple(interests[place] for place in named), voice, not said.isdisjoint(RANKING))


def _lowered(word: str) -> str:
    return word.lower().replace("’", "'")
