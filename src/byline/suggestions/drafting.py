"""Searching until there are enough suggestions that pass the checks."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from byline.errors import BylineError
from byline.model.backbone import Backbone, Encoded
from byline.model.guidance import Guidance
from byline.model.search import beam_search
from byline.model.settings import Settings
from byline.model.tokens import Tokens
from byline.suggestions.checks import is_presentable, shorter_forms
from byline.suggestions.grounding import settled_part
from byline.suggestions.ranking import distinct_best
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit

log = logging.getLogger(__name__)

_BEAMS_PER_SUGGESTION = 2
_MOST_BEAMS = 60
# A hypothesis that the model hardly meant to end was stopped in mid-phrase.
_LEAST_END_PROBABILITY = 0.1


@dataclass(frozen=True)
class Editor:
    """One job's judgement of texts."""

    objects: Callable[[str], bool]  # To a text or to its opening words, whatever may follow them.
    merit: Callable[[str], float]  # Added to the search's score.
    evidence: Callable[[str], dict[str, list[str]]]
    variety: float  # What likeness to a better suggestion costs.
    sameness: float  # The word overlap at which two texts are one suggestion.


def draft_suggestions(
    backbone: Backbone,
    encoded: Encoded,
    settings: Settings,
    editor: Editor,
    limit: Limit,
    count: int,
    guidance: Guidance | None = None,
) -> list[Suggestion]:
    """A first search writes freely. Only where too little of it passes do wider ones write to the limit."""
    width = max(settings.beams, _BEAMS_PER_SUGGESTION * count)
    scores: dict[str, float] = {}
    wider = sorted({max(width, min(times * width, _MOST_BEAMS)) for times in (2, 4)})
    for beams, bound in [(width, Limit()), *((beams, limit) for beams in wider)]:
        allows = partial(_allows, backbone.tokens, editor, bound)
        (hypotheses,) = beam_search(backbone, encoded, settings.model_copy(update={"beams": beams}), guidance, [allows])
        for hypothesis in hypotheses:
            whole = backbone.tokens.decode(hypothesis.tokens)
            forms = [whole] if hypothesis.end_probability >= _LEAST_END_PROBABILITY else []
            forms += shorter_forms(whole)
            if text := next((form for form in forms if limit.fits(form) and is_presentable(form)), None):
                scores.setdefault(text, hypothesis.score + editor.merit(text))
        chosen = distinct_best(scores, count, editor.variety, editor.sameness)
        if len(chosen) == count:
            break
    if not chosen:
        raise BylineError(
            "The model wrote nothing that is whole, true to your text and within the limit. "
            "Give it more text, a platform with a longer limit, or a model that was trained for longer."
        )
    if len(chosen) < count:
        log.warning("Only %d of %d suggestions passed the checks and differed from each other.", len(chosen), count)
    return [Suggestion(text, round(score, 4), limit.length(text), editor.evidence(text)) for text, score in chosen]


def _allows(tokens: Tokens, editor: Editor, limit: Limit, ids: Sequence[int]) -> bool:
    text = tokens.decode(ids)
    return limit.fits(text) and not editor.objects(text if ids[-1] == tokens.end else settled_part(text))
