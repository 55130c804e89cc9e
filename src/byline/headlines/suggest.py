"""Headlines for one draft."""

import torch

from byline.headlines.briefs import Brief
from byline.headlines.network import HeadlineModel
from byline.suggestions.drafting import Editor, draft_suggestions
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit
from byline.text.words import stem, stems

_VARIETY = 1.0
# A word in this many of the author's headlines is a habit, such as a series name, and needs no support in the draft.
_USES_OF_A_HABIT = 2


@torch.no_grad()
def suggest_headlines(model: HeadlineModel, brief: Brief, limit: Limit, count: int) -> list[Suggestion]:
    earlier = model.headlines_read(brief)
    habits = [word for word, uses in Source(earlier).texts_with.items() if uses >= _USES_OF_A_HABIT]
    source = Source([brief.draft])
    source.texts_with.update(habits)
    buzzwords = set(brief.buzzwords)

    def objects(text: str) -> bool:
        return (
            repeats(text, most_uses=2)
            or not buzzwords.isdisjoint(source.lacks(text))
            or source.invents(text, model.backbone.tokens.is_word)
        )

    def evidence(text: str) -> dict[str, list[str]]:
        said = set(stems(text))
        return {"earlier_headlines": earlier, "buzzwords": [word for word in brief.buzzwords if stem(word) in said]}

    editor = Editor(objects, lambda _: 0.0, evidence, _VARIETY)
    return draft_suggestions(model.backbone, model.encode([brief]), model.settings, editor, limit, count)
