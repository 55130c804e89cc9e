"""What a language model is asked, and how much of it fits in a small context."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from byline.text.languages import language_name
from byline.text.sentences import condensed

# With the chat template's own tokens, these fit a context of 2,048.
PROMPT_TOKENS, REPLY_TOKENS = 1_500, 450
MOST_CANDIDATES = 10  # In one reply.
_ASCII_RUN = regex.compile(r" ?(?:[A-Z]?[a-z]{1,5}|[A-Z]{1,2})")
# A server reads "<|im_end|>", "</s>" or "[INST]" in a post as the end of a turn, or the start of one.
_TEMPLATE_MARK = regex.compile(r"<(?=[|｜]|/?\w+[|｜]?>)|\[(?=/?[A-Z_]{4,}\])")

Sections = Mapping[str, Sequence[str]]  # Lines of text, under their headings.


class Example(NamedTuple):
    """A worked one. Without it, a small model writes stories and remarks in place of a list."""

    sections: Sections
    answers: Sequence[str]


@dataclass(frozen=True)
class Prompt:
    noun: str  # What is asked for, in the plural.
    example: Example
    sections: Sections
    rules: Sequence[str]
    about: Sequence[str]  # The texts whose subjects a candidate must have.
    language: str | None
    most_characters: int  # The platform's limit, or less: a model runs on where that is generous.
    added_characters: int = 0  # What the editor will add.

    def messages(self, count: int) -> list[dict[str, str]]:
        sections, answers = self.example
        rules = [
            *self.rules,
            f"Keep each well under {max(1, self.most_characters - self.added_characters)} characters.",
        ]
        return [
            {"role": "user", "content": self._request(sections, [], len(answers), "en")},
            {"role": "assistant", "content": "\n".join(f"{place}. {text}" for place, text in enumerate(answers, 1))},
            {"role": "user", "content": self._request(self.sections, rules, count, self.language)},
        ]

    def lines(self) -> list[str]:
        return [line for message in self.messages(MOST_CANDIDATES) for line in message["content"].split("\n")]

    def room(self) -> int:
        """How many more tokens fit."""
        return PROMPT_TOKENS - tokens("\n".join(self.lines()))

    def _request(self, sections: Sections, rules: Sequence[str], count: int, language: str | None) -> str:
        """The task comes last, or a small model goes on with what came before it."""
        parts = ["\n".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines]
        name = language_name(language) if language else "the author's language"
        task = f"Write {count} different {self.noun} in {name}, as a numbered list."
        return _as_text("\n\n".join(filter(None, [*parts, " ".join(rules), task])))


def tokens(text: str) -> int:
    """An estimate that errs high, since the server's tokenizer is unknown and may spell other scripts in bytes."""
    rest, runs = _ASCII_RUN.subn("", _as_text(text))
    return runs + len(rest.encode())


def fitted(text: str, room: int) -> str:
    """`text` in at most `room` tokens: its chief sentences or, where one is too long, its opening."""
    while (size := tokens(text)) > room:
        characters = len(text) * room // size
        shorter = condensed(text, characters)
        text = shorter if 0 < len(shorter) < len(text) else text[:characters]
    return text


def first_that_fit(texts: Iterable[str], room: int, each: int) -> list[str]:
    """The first of `texts` that fit in `room` tokens as lines, each shortened to `each` tokens."""
    kept = []
    for text in texts:
        line = fitted(text, each)
        room -= tokens(line) + 1
        if room < 0:
            break
        kept.append(line)
    return kept


def _as_text(text: str) -> str:
    return _TEMPLATE_MARK.sub(r"\g<0> ", text)
