"""Searching until there are enough suggestions that pass the checks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from byline.model.decoding import Input, PlainDecoding
from byline.model.runtime import Runtime
from byline.model.search import Decoder, beam_search
from byline.model.settings import Settings
from byline.model.tokens import Tokens
from byline.suggestions.editing import Editor, Pile
from byline.suggestions.grounding import settled_part
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit

_BEAMS_PER_SUGGESTION = 2
_MOST_BEAMS = 60
# A hypothesis that the model hardly meant to end was stopped in mid-phrase.
_LEAST_END_PROBABILITY = 0.1


class Request(NamedTuple):
    inputs: Sequence[Input]  # What the searches of all of them find is ranked together.
    editor: Editor
    spare: Sequence[tuple[str, float]] = ()  # Texts with scores, which join what a first search finds.


def draft_suggestions(
    runtime: Runtime,
    requests: Iterable[Request],
    settings: Settings,
    limit: Limit,
    count: int,
    decoder: Decoder = PlainDecoding,
) -> list[list[Suggestion]]:
    """Up to `count` suggestions for each request of one batch, or none where nothing passes the checks.

    A first search writes freely. Only where too little of it passes do wider ones write to the limit.
    """
    work = [(request, Pile(request.editor, limit, count, "model")) for request in requests]
    for request, pile in work:
        for text, score in request.spare:
            pile.offer(text, score)
    # Requests share a search only if they need as many beams, so that none changes another's result.
    for inputs in sorted({len(request.inputs) for request, _ in work}):
        short = [(request, pile) for request, pile in work if len(request.inputs) == inputs]
        width = max(settings.beams, _BEAMS_PER_SUGGESTION * count // inputs)
        for times, bound in ((1, Limit()), (2, limit), (4, limit)):
            wider = settings.model_copy(update={"beams": max(width, min(times * width, _MOST_BEAMS))})
            _search(
                runtime, [(each, pile) for request, pile in short for each in request.inputs], wider, bound, decoder
            )
            if not (short := [(request, pile) for request, pile in short if len(pile.best()) < count]):
                break
    return [pile.suggestions() for _, pile in work]


def unchecked_texts(
    runtime: Runtime, inputs: Sequence[Input], settings: Settings, decoder: Decoder = PlainDecoding
) -> list[list[str]]:
    """What a bare search finds, best first. As in BART's own settings, no run of three tokens comes twice."""
    found = beam_search(runtime, [replace(each, allows=_has_new_ending) for each in inputs], settings, decoder)
    return [[runtime.tokens.decode(each.tokens) for each in own] or [""] for own in found]


def _has_new_ending(ids: Sequence[int]) -> bool:
    return all(ids[start : start + 3] != ids[-3:] for start in range(len(ids) - 3))


def _search(
    runtime: Runtime, searches: Sequence[tuple[Input, Pile]], settings: Settings, bound: Limit, decoder: Decoder
) -> None:
    tokens = runtime.tokens
    inputs = [replace(each, allows=partial(_allows, tokens, each, pile.editor, bound)) for each, pile in searches]
    for (_, pile), hypotheses in zip(searches, beam_search(runtime, inputs, settings, decoder), strict=True):
        for each in hypotheses:
            pile.offer(tokens.decode(each.tokens), each.score, finished=each.end_probability >= _LEAST_END_PROBABILITY)


def _allows(tokens: Tokens, source: Input, editor: Editor, bound: Limit, ids: Sequence[int]) -> bool:
    if source.allows and not source.allows(ids):
        return False
    text = tokens.decode(ids)
    if bound.most and not bound.fits(editor.finish(text)):
        return False
    if ids[-1] == tokens.end:
        return not editor.objects(text) and not editor.refuses(text)
    return not editor.objects(settled_part(text))
