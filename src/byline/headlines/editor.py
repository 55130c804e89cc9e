"""What a headline may say, and what makes one better than another."""

from collections.abc import Callable, Sequence

from byline.headlines.briefs import Brief
from byline.headlines.habits import QUESTION_MARKS, Habits
from byline.suggestions.editing import Editor
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.wishes import Wishes
from byline.text.casing import Spellings
from byline.text.words import stem, stems, words

_COST_OF_A_NEW_WORD = 0.5
_GAIN_OF_A_BUZZWORD = 0.3
_COST_OF_A_BROKEN_HABIT = 5.0
_COST_OF_A_MISSED_FOCUS = 10.0
# A word in this many of the author's headlines is a habit, such as a series name, and needs no support in the draft.
_USES_OF_A_HABIT = 2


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
    past, source = Source(read), Source([brief.draft, *wishes.focus])
    source.texts_with.update(word for word, uses in past.texts_with.items() if uses >= _USES_OF_A_HABIT)
    borrowable = Source([*read, *brief.buzzwords])
    own, spellings = Habits.of(brief.earlier if habits else (), brief.draft), Spellings(brief.draft)
    used = {tuple(words(form)) for headline in brief.earlier for form in (headline, own.unnamed(headline))}

    def objects(text: str) -> bool:
        return (
            repeats(text, 2, language)
            or any(map(borrowable.has, source.lacks(text)))
            or source.invents(text, is_word)
            or wishes.shuns(text)
        )

    def refuses(text: str) -> bool:
        return tuple(words(own.unnamed(text))) in used

    def buzzwords(text: str) -> list[str]:
        said = set(stems(text))
        return [word for word in brief.buzzwords if stem(word) in said]

    def merit(text: str) -> float:
        breaks_a_habit = own.shuns_questions if text.endswith(QUESTION_MARKS) else own.asks
        return (
            _GAIN_OF_A_BUZZWORD * bool(buzzwords(text))
            - _COST_OF_A_NEW_WORD * len(source.lacks(text))
            - _COST_OF_A_BROKEN_HABIT * breaks_a_habit
            - _COST_OF_A_MISSED_FOCUS * len(wishes.missed(text))
        )

    def evidence(text: str) -> dict[str, list[str]]:
        return {"earlier_headlines": list(read), "buzzwords": buzzwords(text), "habits": own.described()}

    def finish(text: str) -> str:
        return own.dressed(own.bare(text, spellings), spellings) if habits else text

    return Editor(
        objects, merit, evidence, variety=1.0, sameness=0.8, refuses=refuses, finish=finish, language=language
    )
