"""Headlines that Byline's model does not write: extractive ones, and those of the user's own language model."""

from typing import TYPE_CHECKING

from byline.headlines.briefs import Brief, draft_lines
from byline.headlines.editor import headline_editor
from byline.suggestions.editing import edited
from byline.suggestions.suggestion import Suggestion
from byline.suggestions.wishes import Wishes
from byline.text.platforms import Limit

if TYPE_CHECKING:
    from byline.headlines.suggest import HeadlineWriter
    from byline.suggestions.llm import LanguageModel

_EARLIER_HEADLINES = 5


def extracted_headlines(
    draft: str, brief: Brief, language: str, wishes: Wishes, limit: Limit, count: int
) -> list[Suggestion]:
    from byline.headlines.extractive import extracts

    editor = headline_editor(brief, brief.earlier[:_EARLIER_HEADLINES], wishes, lambda _: True, language)
    return edited(extracts(draft_lines(draft), language), editor, limit, count, "extractive")


def prompted_headlines(
    llm: LanguageModel, reader: HeadlineWriter | str, brief: Brief, wishes: Wishes, limit: Limit, count: int
) -> list[Suggestion]:
    """`reader` is the model that chooses the earlier headlines, or else the language that it cannot read."""
    from byline.headlines.prompt import headline_prompt

    if isinstance(reader, str):
        read = list(brief.earlier[:_EARLIER_HEADLINES])
        editor = headline_editor(brief, read, wishes, lambda _: True, reader)
    else:
        read = reader.inputs.headlines_read(brief)
        editor = headline_editor(brief, read, wishes, reader.runtime.tokens.is_word)
    prompt = headline_prompt(brief, read, wishes, limit, reader if isinstance(reader, str) else None)
    return llm.suggest(prompt, editor, limit, count)
