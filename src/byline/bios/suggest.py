"""Bios for one history."""

from statistics import fmean

import torch

from byline.bios.history import History
from byline.bios.network import BioModel
from byline.suggestions.drafting import Editor, draft_suggestions
from byline.suggestions.grounding import Source, repeats
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit
from byline.text.words import stems

_POSTS_AS_EVIDENCE = 3
_POSTS_FOR_FULL_SUPPORT = 3


@torch.no_grad()
def suggest_bios(model: BioModel, history: History, limit: Limit, count: int) -> list[Suggestion]:
    account = model.read(history)
    topic_words = model.topic_words(history)
    source = Source(account.pool)
    post_stems = {post: set(stems(post)) for post in account.selected}

    def objects(text: str) -> bool:
        return repeats(text, most_uses=1) or source.invents(text, model.backbone.tokens.is_word)

    def support(text: str) -> float:
        """From 0 to 1: how far several posts stand behind each of the bio's words."""
        return fmean([min(1, source.texts_with[word] / _POSTS_FOR_FULL_SUPPORT) for word in stems(text)] or [0])

    def evidence(text: str) -> dict[str, list[str]]:
        said = set(stems(text))
        behind = sorted(
            (post for post, own in post_stems.items() if own & said), key=lambda post: -len(post_stems[post] & said)
        )
        return {"topic_words": list(topic_words), "posts": (behind or account.selected)[:_POSTS_AS_EVIDENCE]}

    encoded, _ = model.encode([account])
    editor = Editor(objects, support, evidence, variety=3.0, sameness=0.7)
    return draft_suggestions(
        model.backbone, encoded, model.settings, editor, limit, count, model.guidance([topic_words])
    )
