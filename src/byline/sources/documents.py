"""JSON documents, and the records in them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from byline.errors import BylineError
from byline.sources.members import Member

# Stands for a line of JSON Lines that cannot be parsed. No reader can make a post of it.
BROKEN_LINE = object()

JSON_KEY = r'"\w+"\s*:'
_DECODER = json.JSONDecoder(strict=False)
_OPENING = r'\A\s*(?:\{\s*(?:["\'}]|\Z)|\[\s*(?:[{"\[\]]|(?:null|-?\d+)\s*,|\Z))'
_GAP = re.compile(r"[\s\ufeff\x1a;,]*")
_STRING_OR_LAST_COMMA = r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])'
_STREAMED_FROM = 10**7


def is_json(member: Member) -> bool:
    """Where the opening is damaged, the name decides, so that the rest is still read by its own format's rules."""
    return member.shows(_OPENING) or (member.suffix in (".json", ".jsonl", ".ndjson", ".js") and member.shows(JSON_KEY))


def has_keys(member: Member, *keys: str) -> bool:
    """Whether the file is JSON that has all of these keys near its start. A key may be a pattern."""
    return is_json(member) and all(member.shows(rf'(?<!\\)"(?:{key})"\s*:') for key in keys)


def documents(text: str, label: str) -> list[Any]:
    """One document, or several in a row, which is what JSON Lines and saved pages of an API are."""
    try:
        return list(_in_a_row(text))
    except ValueError as error:
        failure = error
    try:
        return list(_in_a_row(re.sub(_STRING_OR_LAST_COMMA, r"\1", text, flags=re.DOTALL)))
    except ValueError:
        lines = [line for line in text.split("\n") if line.strip()]
    if 2 * sum(line.startswith("{") and line.rstrip().endswith("}") for line in lines) >= len(lines):
        found = [document for line in lines for document in documents_of_line(line)]
        # A broken last line with no line end is where the file was cut off.
        if found[-1] is not BROKEN_LINE or text.endswith("\n"):
            return found
    raise BylineError(f"{label} is not valid JSON ({failure}). Mend that place, or export it again.")


def documents_of_line(line: str) -> list[Any]:
    try:
        return list(_in_a_row(line))
    except ValueError:
        return [BROKEN_LINE]


def _in_a_row(text: str) -> Iterator[Any]:
    place = 0
    while (gap := _GAP.match(text, place)) and gap.end() < len(text):
        document, place = _DECODER.raw_decode(text, gap.end())
        yield document


def first_records(head: str) -> list[dict[str, Any]]:
    """The whole objects at the start of a text that breaks off."""
    found = []
    with suppress(ValueError):
        for document in _in_a_row(head):
            found.append(document)
    return [document for document in found if isinstance(document, dict)]


def records(text: str, label: str) -> list[Any]:
    """The rows of a JSON table: those of a list, which may stand under a key as in {"posts": [...]}."""
    found = documents(text, label)
    if len(found) == 1 and isinstance(found[0], dict):
        lists = map(found[0].get, ("posts", "profiles", "items", "data", "rows", "records", "results"))
        found = [next((value for value in lists if isinstance(value, list)), found)]
    return [row for each in found for row in (each if isinstance(each, list) else [each]) if row is not None]


def items(member: Member, key: str | None = None) -> Iterator[Any]:
    """The items of a list that is the whole file or stands under `key`, after any `name =` that JavaScript needs.

    A large file is streamed, since as objects it takes ten times its size.
    """
    assignment = re.match(r"\s*[\w. ]+=", member.head)
    skipped, done = assignment.end() if assignment else 0, 0
    if member.size > _STREAMED_FROM:
        import ijson

        with member.open() as stream:
            stream.read(member.start.index(b"=") + 1 if assignment else 0)
            try:
                for item in ijson.items(stream, f"{key}.item" if key else "item", use_float=True):
                    yield item
                    done += 1
                if done:
                    return
            except ijson.JSONError, ValueError:
                pass  # The reader below bears more flaws, and names the place of any other.
    lists = [each[key] if key else each for each in documents(member.text()[skipped:], member.label)]
    if not lists or not all(isinstance(each, list) for each in lists):
        raise ValueError("it holds no list of posts")
    yield from islice((item for each in lists for item in each), done, None)
