"""Bios that Byline's model does not write: extractive ones, and those of the user's own language model."""

from typing import TYPE_CHECKING

from byline.bios.editor import bio_editor
from byline.bios.history import History
from byline.bios.plans import Outline
from byline.posts import evenly_spread
from byline.suggestions.editing import edited
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Wishes
from byline.text.platforms import Limit

if TYPE_CHECKING:
    from byline.bios.suggest import BioWriter
    from byline.suggestions.llm import LanguageModel

_POOL_SIZE = 200


def extracted_bios(history: History, language: str, wishes: Wishes, limit: Limit, count: int) -> list[Suggestion]:
    from byline.bios.extractive import listings

    pool, outline = _foreign_outline(history, language, wishes)
    editor = bio_editor(pool, wishes, lambda _: True, outline, language=language)
    return edited(listings(outline, language, count), editor, limit, count, "extractive")


def prompted_bios(
    llm: LanguageModel, reader: BioWriter | str, history: History, wishes: Wishes, limit: Limit, count: int
) -> list[Suggestion]:
    """`reader` is the model that selects the posts and the interests, or else the language that it cannot read."""
    from byline.bios.prompt import bio_prompt

    if isinstance(reader, str):
        pool, outline = _foreign_outline(history, reader, wishes)
        editor = bio_editor(pool, wishes, lambda _: True, outline, language=reader)
        prompt = bio_prompt(pool, outline, wishes, limit, reader)
    else:
        account, planned = reader.study(history, wishes)
        editor = bio_editor(account.pool, wishes, reader.claims_nothing, planned)
        prompt = bio_prompt(account.selected, planned, wishes, limit, None)
    return llm.suggest(prompt, editor, limit, count)


def _foreign_outline(history: History, language: str, wishes: Wishes) -> tuple[list[str], Outline]:
    from byline.bios.extractive import extracted_outline

    pool = list(dict.fromkeys(evenly_spread(history.texts, _POOL_SIZE)))
    outline = extracted_outline(pool, language, wishes)
    outline.check_enough(wishes)
    return pool, outline
