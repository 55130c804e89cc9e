"""What a headline may say, and what makes one better than another."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, takewhile

from byline.headlines.briefs import Brief
from byline.headlines.faithfulness import Draft
from byline.headlines.habits import QUESTION_MARKS, Habits
from byline.headlines.popularity import Popularity
from byline.headlines.series import DATE_WORD
from byline.suggestions.editing import Editor
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.ranking import word_overlap
from byline.suggestions.wishes import Wishes
from byline.text.casing import Spellings
from byline.text.memory import remembered
from byline.text.words import content_words, stem, stems, words

_COST_OF_A_NEW_WORD = 0.65
_GAIN_OF_A_BUZZWORD = 0.3
# Popularity runs from -1 to 1, so it can never make up for a word that the draft lacks.
_WEIGHT_OF_POPULARITY = 0.15
_COST_OF_A_BROKEN_HABIT = 5.0
_USES_OF_A_HABIT = 2
_HEADLINES_KEPT = 20_000


def headline_editor(
    brief: Brief,
    read: Sequence[str],
    wishes: Wishes,
    is_word: Callable[[str], bool],
    language: str = "en",
    *,
    habits: bool = True,
) -> Editor:
    """`read` are the earlier headlines that the writer saw. With `habits`, it writes bare ones for them to dress."""
    source = Source([brief.draft, *wishes.focus])
    source.texts_with.update(_usual_openings(read))
    past, borrowable = Source(read), Source([*read, *brief.buzzwords])
    own, spellings = Habits.of(brief.earlier if habits else (), brief.draft), Spellings(brief.draft)
    used = {_words(form) for headline in brief.earlier for form in (headline, own.unnamed(headline))}
    draft = Draft(brief.draft) if language == "en" else None
    # Other languages' stop words are less well known, and an extract cannot be reworded.
    most_uses = max(wishes.most_uses_of_a_word(), 1 if language == "en" else 2)

    def is_borrowed(word: str) -> bool:
        habitual = past.texts_with[stem(word)] >= _USES_OF_A_HABIT and is_word(word) and not DATE_WORD.fullmatch(word)
        return borrowable.has(word) and not habitual

    @cache
    def objects(text: str) -> bool:
        return (
            repeats(text, most_uses, language)
            or any(map(is_borrowed, source.lacks(text)))
            or source.invents(text, is_word)
            or wishes.shuns(text)
        )

    def refuses(text: str) -> bool:
        return _words(own.unnamed(text)) in used or bool(draft and draft.is_misspelt_in(text, is_word))

    def buzzwords(text: str) -> list[str]:
        said = set(stems(text))
        return [word for word in brief.buzzwords if stem(word) in said]

    def merit(text: str) -> float:
        breaks_a_habit = own.shuns_questions if text.endswith(QUESTION_MARKS) else own.asks
        return (
            (draft.faithfulness(text) + _WEIGHT_OF_POPULARITY * Popularity.shipped()(text) if draft else 0.0)
            + _GAIN_OF_A_BUZZWORD * bool(buzzwords(text))
            - _COST_OF_A_NEW_WORD * len(source.lacks(text))
            - _COST_OF_A_BROKEN_HABIT * breaks_a_habit
            - wishes.cost(text)
        )

    def evidence(text: str) -> dict[str, list[str]]:
        return {"earlier_headlines": list(read), "buzzwords": buzzwords(text), "habits": own.described()}

    def finish(text: str) -> str:
        return own.dressed(own.bare(text, spellings), spellings) if habits else text

    return Editor(objects, merit, evidence, 1.0, 0.85, _likeness, refuses, finish, language)


def _usual_openings(headlines: Sequence[str]) -> set[str]:
    """The stems of the words that two headlines open with, as those of one series do."""
    shared = (
        word
        for first, second in combinations(map(_words, headlines), 2)
        for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    )
    return {stem(word) for word in content_words(" ".join(shared)) if not DATE_WORD.fullmatch(word)}


def _likeness(first: str, second: str) -> float:
    """Two headlines that open alike and differ by one content word are the same."""
    one, other = set(stems(first)), set(stems(second))
    if _words(first)[:1] == _words(second)[:1] and max(len(one - other), len(other - one)) <= 1:
        return 1.0
    return word_overlap(first, second)


@remembered(_HEADLINES_KEPT)
def _words(headline: str) -> tuple[str, ...]:
    return tuple(words(headline))
