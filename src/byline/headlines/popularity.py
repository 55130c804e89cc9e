"""How much readers tend to favour a headline's form, whatever its subject."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import regex

from byline.text.stopwords import STOP_WORDS
from byline.text.words import words

CHANCE = 0.5
WORD_PREFIX = "word:"

_SHIPPED = Path(__file__).parent.parent / "starters" / "popularity.json"
# `words` would read a few emoji, such as the keycaps and the trade mark sign, as digits or letters.
_EMOJI = regex.compile(r"[0-9#*]\ufe0f?\u20e3|\p{Extended_Pictographic}")
_QUOTATION = regex.compile(r"""(?<!\w)['"‘“]\w.*['"’”](?!\w)""")
_BREAK = regex.compile(r"[:;|—]\s|\s[-–—]+\s|\w—\w")
# Few headlines are longer, so nothing is known of what more words would gain.
_MOST_WORDS = 20
_LONG_WORD = 9


def _word_sets(**texts: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(text.split()) for name, text in texts.items()}


_ANYWHERE = _word_sets(
    first_person="i me my mine myself i'm i've i'd i'll",
    first_person_plural="we us our ours ourselves we're we've we'll let's",
    second_person="you your yours yourself you're you've you'll you'd",
    third_person="he him his himself he's she her hers herself she's they them their theirs they're they've",
    demonstrative="this these here here's",
    negation="no not never nothing cannot can't don't doesn't didn't isn't aren't wasn't won't wouldn't shouldn't",
    superlative="best worst most least biggest greatest ever",
    contrast="but yet though although however instead",
)
_OPENING = _word_sets(
    opens_with_how="how",
    opens_with_why="why",
    opens_with_what="what what's who which where",
    opens_with_auxiliary="is are was were do does did can could should would will has have",
    opens_with_a="a an",
    opens_with_the="the",
    opens_with_pronoun="i i'm i've we you he she they it it's my our your",
    opens_with_condition="if when after before",
)
# A weight of their own would prefer stories about one sex.
_GENERAL_WORDS = STOP_WORDS - _ANYWHERE["third_person"]


def features(headline: str) -> dict[str, float]:
    """A headline's form. Letter case, emoji, full stops and exclamation marks play no part."""
    text = headline if headline.isascii() else _EMOJI.sub(" ", headline)
    said = words(text)
    if not said:
        return {}
    distinct = set(said)
    marks = {
        "question": "?" in text,
        "quotation": bool(_QUOTATION.search(text)),
        "comma": ", " in text,
        "two_parts": bool(_BREAK.search(" ".join(text.split()).rstrip(".! "))),
        "brackets": "(" in text or "[" in text,
        "number": any(word[0].isdigit() for word in said),
        "opens_with_number": said[0][0].isdigit(),
    }
    return {
        "log_length": math.log(min(len(said), _MOST_WORDS)),
        "share_of_long_words": sum(len(word) >= _LONG_WORD for word in said) / len(said),
        "share_of_function_words": sum(word in STOP_WORDS for word in said) / len(said),
        **{name: 1.0 for name, present in marks.items() if present},
        **{name: 1.0 for name, kind in _ANYWHERE.items() if not kind.isdisjoint(distinct)},
        **{name: 1.0 for name, kind in _OPENING.items() if said[0] in kind},
        **{WORD_PREFIX + word: 1.0 for word in said if word in _GENERAL_WORDS},
    }


def weighted_sum(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in values.items())


@dataclass(frozen=True)
class Popularity:
    """Orders English headlines for one draft. Its score is no forecast of likes, and is not for showing."""

    weights: Mapping[str, float]
    centre: float  # The weighted sum of an average training headline.
    lowest_accuracy: float  # The lower end of the 95% interval on the deciding test pairs.

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_text(encoding="utf-8"))
        lowest, _ = stored["test"][stored["decided_by"]]["interval"]
        return cls(stored["weights"], stored["centre"], lowest)

    @classmethod
    @cache
    def shipped(cls) -> Self:
        return cls.load(_SHIPPED)

    @property
    def beats_chance(self) -> bool:
        return self.lowest_accuracy > CHANCE

    def __call__(self, headline: str) -> float:
        """From -1 to 1: 0 for an average headline, and for every headline unless the ranker beats chance."""
        if not self.beats_chance:
            return 0.0
        return math.tanh((weighted_sum(self.weights, features(headline)) - self.centre) / 2)
