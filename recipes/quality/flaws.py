"""Flaws that no suggestion may have, found by tests that share no code with Byline's own checks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from byline.text.words import words

RECITED_WORDS = 8
FLAWS = {
    "cut off": r"(\b(a|an|[Tt]he|[Aa]nd|[Oo]r|[Oo]f|[Ww]ith|[Mm]y|[Yy]our)[.!?]?|[,;:(-]|\.\.\.|…)$",
    "repeated word": r"(?i)\b([a-z]+) (and )?\1\b",
    "broken character": r"[\ufffd\x00-\x1f]|Ã.|â€",
    "mask": r"<\w+>|@user|http://url",
    "link or handle": r"https?://|www\.|(?<!\w)@\w",
}


def report_flaws(texts: Sequence[str], most_characters: int) -> None:
    found = Counter(dict.fromkeys((*FLAWS, "over the limit"), 0))
    for text in texts:
        own = [flaw for flaw, pattern in FLAWS.items() if re.search(pattern, text)]
        own += ["over the limit"] * (len(text) > most_characters)
        found.update(own)
        if own:
            print(f"{own}: {text!r}")
    print(f"Flaws in {len(texts):,} suggestions: {dict(found)}")


def report_recitation(written: Sequence[tuple[str, Sequence[str]]], training: Iterable[str]) -> None:
    """`written` pairs each output with the texts that it was written from, which it may quote."""
    known = _runs(training)
    recited = [text for text, inputs in written if (own := _runs([text]) & known) and own - _runs(inputs)]
    print(f"{len(recited)} of {len(written)} outputs hold {RECITED_WORDS} words in a row of training text: {recited}")


def _runs(texts: Iterable[str]) -> set[tuple[str, ...]]:
    return {
        tuple(found[start : start + RECITED_WORDS])
        for found in map(words, texts)
        for start in range(len(found) - RECITED_WORDS + 1)
    }
