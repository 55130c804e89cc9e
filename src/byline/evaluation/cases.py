"""Case and error analysis: single cases, with each system's output beside the reference."""

from random import Random

from byline.errors import check_choice
from byline.evaluation.results import Case, Results
from byline.evaluation.scores import item_scores
from byline.posts import evenly_spread
from byline.text.tables import Table

_POSTS, _POST_CHARACTERS, _DRAFT_CHARACTERS, _HEADLINES = 4, 200, 600, 3


def case_tables(results: Results, system: str | None, count: int) -> list[Table]:
    """The best and the worst by the ROUGE-L of `system`, by default the first, and a seeded sample of the rest."""
    system = system or next(iter(results.outputs))
    check_choice("system", system, results.outputs)
    scores = item_scores(results)
    ranked = (-scores[system][:, -1]).argsort(kind="stable").tolist()
    best, others = ranked[:count], ranked[count:]
    rest = others[:-count]
    groups = {"Best": best, "Worst": others[::-1][:count], "Random": Random(0).sample(rest, min(count, len(rest)))}
    return [
        Table(
            f"{group} {number} of {system}: {results.cases[place].name}",
            ["From", "Text", "ROUGE-L"],
            [
                *([label, text, ""] for label, text in _context(results, place)),
                *([name, own[place].text, f"{scores[name][place, -1]:.1f}"] for name, own in results.outputs.items()),
            ],
        )
        for group, places in groups.items()
        for number, place in enumerate(places, start=1)
    ]


def _context(results: Results, place: int) -> list[tuple[str, str]]:
    case: Case = results.cases[place]
    if results.job == "bio":
        found = [("A post", _cut(post, _POST_CHARACTERS)) for post in evenly_spread(case.units, _POSTS)]
    else:
        found = [("The draft", _cut(" ".join(case.units), _DRAFT_CHARACTERS))]
    found += [("An earlier headline", headline) for headline in case.earlier[:_HEADLINES]]
    found += [("Buzzwords", ", ".join(case.buzzwords))]
    found += [(f"Topic words of {name}", ", ".join(own[place].topic_words)) for name, own in results.outputs.items()]
    found += [("The reference", reference) for reference in case.references]
    return [(label, text) for label, text in found if text]


def _cut(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[:characters].rstrip() + "…"
