"""Titles that would teach a headline model to copy the body."""

import html
import re

_LEAST_WORDS = 3
_NOT_A_LETTER = re.compile(r"<[^<>]{1,200}>|[\W_]+")
_CHINESE_PAIR = "[\u3400-\u9fff]{2}"
_FIRST_LINE = re.compile(r"\s*([^\n]*)(?:\n[=-]{3,}[ \t]*(?=\n|\Z))?\s*")


def letters(text: str) -> str:
    """What is left to compare once case, spacing, punctuation and tags are gone."""
    return _NOT_A_LETTER.sub("", html.unescape(text)).casefold()


def word_count(text: str) -> int:
    return len(text.split()) + len(re.findall(_CHINESE_PAIR, text))


def first_line(text: str, start: int = 0) -> tuple[str, int]:
    """The first line from `start`, and where the text goes on after it and any Markdown underline."""
    match = _FIRST_LINE.match(text, start)
    assert match
    return match[1], match.end()


def without_repeated_title(title: str, text: str) -> str:
    wanted, start = letters(title) or title, 0
    while True:
        line, end = first_line(text, start)
        if end == len(text) or (letters(line) or line.strip()) != wanted:
            return text[start:]
        start = end


def opens_with(title: str, text: str) -> bool:
    wanted = letters(title)
    return title == text or (bool(wanted) and letters(text[: 4 * len(title) + 400]).startswith(wanted))


def own_title(title: str, text: str) -> tuple[str | None, str]:
    """The title unless it is only the body's first words, and the body without the title on a line above it."""
    text = without_repeated_title(title, text)
    if not opens_with(title, text):
        return title, text
    # A title of a word or two, such as "Sourdough", may well open its post too.
    made_up = word_count(title) >= _LEAST_WORDS or title.endswith(("…", "...")) or opens_with(text, title)
    return None if made_up else title, text
