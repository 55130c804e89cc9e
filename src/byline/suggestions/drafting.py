"""Searching until there are enough suggestions that pass the checks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from byline.model.decoding import Input, PlainDecoding
from byline.model.runtime import Runtime
from byline.model.search import Decoder, Hypothesis, beam_search
from byline.model.settings import Settings
from byline.model.tokens import Tokens
from byline.suggestions.checks import is_presentable, shorter_forms
from byline.suggestions.grounding import settled_part
from byline.suggestions.ranking import distinct_best
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit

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
    runtime: Runtime,
    work: Iterable[tuple[Input, Editor]],
    settings: Settings,
    limit: Limit,
    count: int,
    decoder: Decoder = PlainDecoding,
) -> list[list[Suggestion]]:
    """Up to `count` suggestions for each input of one batch, or none where nothing passes the checks.

    A first search writes freely. Only where too little of it passes do wider ones write to the limit.
    """
    width = max(settings.beams, _BEAMS_PER_SUGGESTION * count)
    wider = sorted({max(width, min(times * width, _MOST_BEAMS)) for times in (2, 4)})
    piles = [_Pile(runtime.tokens, source, editor, limit, count) for source, editor in work]
    for beams, bound in [(width, Limit()), *((beams, limit) for beams in wider)]:
        if short := [pile for pile in piles if len(pile.chosen) < count]:
            inputs = [replace(pile.input, allows=partial(pile.allows, bound)) for pile in short]
            found = beam_search(runtime, inputs, settings.model_copy(update={"beams": beams}), decoder)
            for pile, hypotheses in zip(short, found, strict=True):
                pile.add(hypotheses)
    return [pile.suggestions() for pile in piles]


@dataclass
class _Pile:
    """The texts found so far for one input."""

    tokens: Tokens
    input: Input
    editor: Editor
    limit: Limit
    count: int
    scores: dict[str, float] = field(default_factory=dict)
    chosen: list[tuple[str, float]] = field(default_factory=list)

    def allows(self, bound: Limit, ids: Sequence[int]) -> bool:
        text = self.tokens.decode(ids)
        return bound.fits(text) and not self.editor.objects(text if ids[-1] == self.tokens.end else settled_part(text))

    def add(self, hypotheses: Iterable[Hypothesis]) -> None:
        for hypothesis in hypotheses:
            whole = self.tokens.decode(hypothesis.tokens)
            forms = [whole] if hypothesis.end_probability >= _LEAST_END_PROBABILITY else []
            forms += shorter_forms(whole)
            if text := next((form for form in forms if self.limit.fits(form) and is_presentable(form)), None):
                self.scores.setdefault(text, hypothesis.score + self.editor.merit(text))
        self.chosen = distinct_best(self.scores, self.count, self.editor.variety, self.editor.sameness)

    def suggestions(self) -> list[Suggestion]:
        return [
            Suggestion(text, round(score, 4), self.limit.length(text), self.editor.evidence(text))
            for text, score in self.chosen
        ]
