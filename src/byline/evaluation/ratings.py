"""Ratings as each system's means, and the raters' agreement."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from pydantic import BaseModel

from byline.evaluation.scores import known_mean
from byline.evaluation.sheets import CRITERIA, Ratings
from byline.text.tables import Table


class Summary(BaseModel):
    raters: list[str]
    unrated: int  # Cells that were left empty.
    means: dict[str, dict[str, float | None]]  # By system and criterion.
    kappa: dict[str, float | None]  # By criterion: the mean over all pairs of raters.

    def table(self) -> Table:
        rows = {**self.means, "Cohen's kappa": self.kappa}
        return Table(
            f"Mean ratings from 1 to 5. Raters: {len(self.raters)}. Cells left empty: {self.unrated:,}.",
            ["System", *map(str.capitalize, CRITERIA)],
            [
                [name, *("" if own[each] is None else f"{own[each]:.2f}" for each in CRITERIA)]
                for name, own in rows.items()
            ],
        )


def summary_of(key: Mapping[str, Sequence[str]], sheets: Mapping[str, Ratings]) -> Summary:
    given: dict[tuple[str, str], list[float | None]] = defaultdict(list)
    for ratings in sheets.values():
        for (item, criterion), rating in ratings.items():
            for system in key[item]:
                given[system, criterion].append(rating)
    systems = dict.fromkeys(system for own in key.values() for system in own)

    def agreement(criterion: str, one: Ratings, other: Ratings) -> float | None:
        return cohens_kappa([(one[cell], other[cell]) for cell in one.keys() & other.keys() if cell[1] == criterion])

    return Summary(
        raters=list(sheets),
        unrated=sum(len(key) * len(CRITERIA) - len(own) for own in sheets.values()),
        means={system: {each: known_mean(given[system, each]) for each in CRITERIA} for system in systems},
        kappa={
            each: known_mean([agreement(each, *pair) for pair in combinations(sheets.values(), 2)]) for each in CRITERIA
        },
    )


def cohens_kappa(pairs: Sequence[tuple[int, int]]) -> float | None:
    """Unweighted. It is undefined where both raters only ever give one and the same rating."""
    first, second = Counter(one for one, _ in pairs), Counter(other for _, other in pairs)
    by_chance = sum(first[rating] * second[rating] for rating in first)
    if by_chance == len(pairs) ** 2:
        return None
    return (len(pairs) * sum(one == other for one, other in pairs) - by_chance) / (len(pairs) ** 2 - by_chance)
