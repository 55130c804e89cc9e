"""Headlines for one draft."""

import torch

from byline.headlines.briefs import Brief
from byline.headlines.network import HeadlineModel
from byline.suggestions.drafting import Editor, draft_suggestions
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit
from byline.text.words import stem, stems

_COST_OF_A_NEW_WORD = 0.5
# A word in this many of the author's headlines is a habit, such as a series name, and needs no support in the draft.
_USES_OF_A_HABIT = 2


@torch.no_grad()
def suggest_headlines(model: HeadlineModel, brief: Brief, limit: Limit, count: int) -> list[Suggestion]:
    earlier = model.headlines_read(brief)
    past, source = Source(earlier), Source([brief.draft])
    source.texts_with.update(word for word, uses in past.texts_with.items() if uses >= _USES_OF_A_HABIT)
    borrowable = Source([*earlier, *brief.buzzwords])

    def objects(text: str) -> bool:
        return (
            repeats(text, most_uses=2)
            or any(map(borrowable.has, source.lacks(text)))
            or source.invents(text, model.backbone.tokens.is_word)
        )

    def support(text: str) -> float:
        return -_COST_OF_A_NEW_WORD * len(source.lacks(text))

    def evidence(text: str) -> dict[str, list[str]]:
        said = set(stems(text))
        return {"earlier_headlines": earlier, "buzzwords": [word for word in brief.buzzwords if stem(word) in said]}

    editor = Editor(objects, support, evidence, variety=1.0, sameness=0.8)
    return draft_suggestions(model.backbone, model.encode([brief]), model.settings, editor, limit, count)
