"""A draft's body, from a file or from standard input."""

import sys
from pathlib import Path

import regex

from byline.sources.files import read_file, read_stream, to_text

MOST_BYTES = 5 * 10**6
_FRONT_MATTER = regex.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w-]+\s*[:=]).*?\n\1[ \t]*(?:\n|\Z)", regex.DOTALL)
_TITLE = regex.compile(r"\A\s*# [^\n]*\n(?=\s*\S)")


def read_draft(location: str) -> str:
    """Front matter and a Markdown title are left out: the model would only copy the title that is there."""
    if location == "-":
        text = to_text(read_stream(sys.stdin.buffer, "The draft", MOST_BYTES), "The draft")
    else:
        text = to_text(read_file(Path(location).expanduser(), MOST_BYTES), location)
    return _TITLE.sub("", _FRONT_MATTER.sub("", text))
