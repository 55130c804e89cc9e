"""ROUGE F1 that equals rouge-score's on English and also counts Chinese, character by character."""

from collections.abc import Sequence
from statistics import fmean

import regex
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

KINDS = ("rouge1", "rouge2", "rougeL")
# Characters, not words, so that a score does not depend on a word segmenter.
_OTHER_SCRIPT = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}--[\p{Latin}\p{Common}\p{Han}\p{Hiragana}\p{Katakana}]]+)",
    regex.VERSION1,
)


class _Tokenizer:
    """rouge-score's own tokenizer drops every character outside a-z and 0-9, so it gets only the Latin stretches."""

    def __init__(self) -> None:
        self._english = DefaultTokenizer(use_stemmer=True)

    def tokenize(self, text: str) -> list[str]:
        tokens: list[str] = []
        for place, part in enumerate(_OTHER_SCRIPT.split(text)):
            tokens += [part.lower()] if place % 2 else self._english.tokenize(part)
        return tokens


_scorer = RougeScorer(list(KINDS), tokenizer=_Tokenizer())


def rouge_of(output: str, references: Sequence[str]) -> dict[str, float]:
    """ROUGE-1, -2 and -L F1, from 0 to 100, with English words stemmed. Each is the best over the references."""
    return {kind: 100 * score.fmeasure for kind, score in _scorer.score_multi(references, output).items()}


def rouge(outputs: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    scores = [rouge_of(output, [reference]) for output, reference in zip(outputs, references, strict=True)]
    return {kind: fmean(score[kind] for score in scores) for kind in KINDS}
