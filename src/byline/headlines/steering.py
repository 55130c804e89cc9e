"""Further searches for what a free one may not find: a question, or the words of a focus."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from byline.headlines.habits import QUESTION_MARKS
from byline.model.decoding import Input
from byline.model.runtime import Floats
from byline.model.tokens import Tokens

_QUESTION_OPENERS = "How What Why When Which Who Is Are Can Should Do Does"


def steered(source: Input, tokens: Tokens, focus: Sequence[str], *, asks: bool) -> list[Input]:
    """`source`, and after it the same input with each steering that is needed."""
    inputs = [source]
    if asks and (openers := [ids for word in _QUESTION_OPENERS.split() if len(ids := tokens.encode(word)) == 1]):
        question = partial(_is_a_question, tokens)
        inputs.append(replace(source, hook=partial(_open_with, openers), allows=question))
    if focus:
        # The model takes up a subject that it is made to start on, where a mere nudge bends its grammar.
        subject = " and ".join(focus)
        opening = tokens.encode(subject[0].upper() + subject[1:] if subject.split()[0].islower() else subject)
        inputs.append(replace(source, hook=partial(_open_with, [opening])))
    return inputs


def _open_with(openings: Sequence[Sequence[int]], scores: Floats, written: Sequence[Sequence[int]]) -> None:
    """A hook that allows only these openings, and does not count them against a text."""
    for row, so_far in zip(scores, written, strict=True):
        if allowed := [ids[len(so_far)] for ids in openings if len(ids) > len(so_far)]:
            kept = row[allowed] - row[allowed].max()
            row[:] = float("-inf")
            row[allowed] = kept


def _is_a_question(tokens: Tokens, ids: Sequence[int]) -> bool:
    return ids[-1] != tokens.end or tokens.decode(ids).endswith(QUESTION_MARKS)
