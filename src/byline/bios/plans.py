"""Deciding what to say: which of an account's candidates go together in a bio."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf, log, prod
from typing import NamedTuple

from byline.bios.wording import MOST_INTERESTS, Interest, Plan, Voice, named_in
from byline.errors import Refusal
from byline.model.runtime import Floats
from byline.suggestions.ranking import distinct_best
from byline.suggestions.wishes import Wishes
from byline.text.words import jaccard, stems

_CONSIDERED = 8
# An interest adds to a bio if its worth is above the first figure. Below the second, it is never offered.
_BREAK_EVEN, _LEAST_WORTH = 0.42, 0.2
_COST_OF_LENGTH = {1: 0.1, 2: 0.0, 3: 0.0, 4: 0.3}
_ALIKE, _SYNONYMS, _COST_OF_ALIKE = 0.5, 0.78, 1.2
_COST_OF_THE_SAME_POSTS = 0.1
_LESSER, _WORTH_FOR_DOING = 0.6, 0.7
_VARIETY = 0.6
# For rated subjects, in units of the log-probability that a plan is true and has the main subject.
_COST_OF_ABSENCE, _GAIN_OF_A_USUAL_NAME, _GAIN_OF_AN_INTEREST = 6.0, 0.3, 0.05
_LEAST_CHANCE = 0.02


class Subject(NamedTuple):
    interest: Interest
    worth: float  # From 0 to 1: how likely a good bio is to name it.
    posts: list[str]  # Those that support it, the clearest first.
    vector: Floats | None = None
    asked_for: bool = False
    central: float = 1.0  # How likely it is to be the main subject, if it is an interest at all.
    gain: float | None = None  # What it adds to a plan. By default, its worth above the break-even point.


def rated(subject: Subject, chances: Sequence[float]) -> Subject:
    """`subject`, with the chance of each rating. Its worth becomes the chance that it is a real interest."""
    main, side, _, absent = chances
    real = max(main + side, _LEAST_CHANCE)
    gain = log(real) - _COST_OF_ABSENCE * absent + _GAIN_OF_A_USUAL_NAME * subject.worth + _GAIN_OF_AN_INTEREST
    return subject._replace(worth=real, central=main / real, gain=gain)


@dataclass(frozen=True)
class Outline:
    """What a bio for one account may name."""

    subjects: Sequence[Subject]  # Those asked for, and then the worthiest first.
    voice: Voice = "I"

    @classmethod
    def of(cls, found: Iterable[Subject], asked_for: Sequence[Subject], voice: Voice = "I") -> Outline:
        worthy = [each for each in found if each.worth >= _LEAST_WORTH]
        worthy.sort(key=lambda each: -each.worth * (1 + each.central) - (each.gain or 0))
        others = [each for each in worthy if not any(_clash(each, asked) for asked in asked_for)]
        return cls([*asked_for, *others[:_CONSIDERED]], voice)

    def check_enough(self, wishes: Wishes) -> None:
        if not self.subjects:
            allowed = " that --avoid allows" if wishes.avoid else ""
            raise Refusal(
                f"This history is too thin for a bio: it has no interest{allowed} that several posts clearly show. "
                "Health, faith, sexuality, politics and family do not count. "
                "Add more posts, or name your interests with --focus."
            )

    def named_by(self, text: str) -> list[Subject]:
        return [self.subjects[place] for place in named_in(text, [each.interest for each in self.subjects])]

    def value(self, chosen: Sequence[Subject]) -> float:
        """High for a few worthy interests that say different things, and that hold the main one."""
        gain = sum(each.worth - _BREAK_EVEN if each.gain is None else each.gain for each in chosen)
        gain += log(max(_LEAST_CHANCE, 1 - prod(1 - each.central for each in chosen)))
        overlap = sum(
            _COST_OF_ALIKE * max(0, _cosine(one, other) - _ALIKE)
            + _COST_OF_THE_SAME_POSTS * jaccard(set(one.posts), set(other.posts))
            for one, other in combinations(chosen, 2)
        )
        return gain - overlap - _COST_OF_LENGTH.get(len(chosen), 1.0)

    def plans(self, count: int) -> list[Plan]:
        """The best plan, and then others that differ most from those before them."""
        chosen = distinct_best(self._values(), count, _VARIETY, inf, lambda one, other: jaccard(set(one), set(other)))
        return [self._plan([self.subjects[place] for place in places]) for places, _ in chosen]

    def _plan(self, chosen: Sequence[Subject]) -> Plan:
        first, last = set(chosen[0].posts), set(chosen[-1].posts)
        lesser = len(last) <= _LESSER * len(first) and len(last & first) <= _LESSER * len(last)
        # To say that someone does a thing claims more than to name it.
        says_doing = [self.voice != "nobody" and each.worth >= _WORTH_FOR_DOING for each in chosen]
        interests = (
            each.interest if does else Interest(each.interest.name)
            for each, does in zip(chosen, says_doing, strict=True)
        )
        return Plan(tuple(interests), self.voice, lesser and not chosen[-1].asked_for)

    def _values(self) -> dict[tuple[int, ...], float]:
        subjects = self.subjects
        asked = tuple(place for place, each in enumerate(subjects) if each.asked_for)
        free = range(len(asked), len(subjects))
        clashes = {pair for pair in combinations(free, 2) if _clash(subjects[pair[0]], subjects[pair[1]])}
        return {
            (*asked, *others): self.value([subjects[place] for place in (*asked, *others)])
            for size in range(not asked, MOST_INTERESTS - len(asked) + 1)
            for others in combinations(free, size)
            if clashes.isdisjoint(combinations(others, 2))
        }


def _cosine(one: Subject, other: Subject) -> float:
    return 0.0 if one.vector is None or other.vector is None else float(one.vector @ other.vector)


def _clash(one: Subject, other: Subject) -> bool:
    """Whether the two would repeat a word, or each other."""
    first, second = (set(stems(each.interest.name)) for each in (one, other))
    return not first.isdisjoint(second) or _cosine(one, other) >= _SYNONYMS
