"""A text file with a post on each line. Any text could pass for one, so it is tried last, and never in a folder."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from byline.sources import delimited
from byline.sources.columns import POST_COLUMNS, count_known
from byline.sources.export import Entry, Format, Outcome
from byline.sources.members import Member
from byline.sources.tables import kind_of

_STRUCTURED = (
    ".json",
    ".jsonl",
    ".ndjson",
    ".js",
    ".xml",
    ".rss",
    ".atom",
    ".car",
    ".zip",
    ".gz",
    ".zst",
    ".xlsx",
    ".parquet",
)
# An export with a mangled opening must not be read line by line, private posts and all.
_CODE = r'"\w+"\s*:\s*["\[{\d]|</[\w:]+>'
_HEADLESS_ROW = r"\d:\d\d(?:Z| UTC)?[,;]\S|\S[,;]\d{4}-\d\d-\d\d"
_GRID_CHARACTERS = 60_000
_CONTROL = "[\x00-\x08\x0e-\x19\x1c-\x1f]"
_CHAT_LINE = r"^\u200e?\[?\d+[/.-]\d+[/.-]\d+,? \d+:\d\d[^\n]{0,12}(?:\]| -) [^:\n]{1,40}: "


def _recognises(member: Member) -> bool:
    head = member.head
    if not head.strip() or member.suffix in _STRUCTURED or kind_of(member) != "delimited":
        return False
    count = head.strip().count("\n") + 1
    if 2 * len(re.findall(f"{_CODE}|{_CHAT_LINE}|{_HEADLESS_ROW}|{_CONTROL}", head, re.MULTILINE)) > count:
        return False
    return not member.shows(r"(?i)\A\s*(?:<(?:[?!]|html)|(?:---|\+\+\+)\s+\w+ ?[:=])") and not is_table(member)


def is_table(member: Member) -> bool:
    """One line may read as a header by chance, so the file's name is heard where the content leaves a doubt."""
    headers = delimited.possible_headers(member.head)
    if not headers:
        return False
    header = delimited.find_header(member.head, POST_COLUMNS)
    known = count_known(header.cells, POST_COLUMNS)
    if member.suffix in (".csv", ".tsv"):
        return bool(known) or delimited.all_names(header.cells) or any(_is_grid(member, each) for each in headers)
    # Prose has a space after its commas.
    is_prose = f"{header.separator} " in member.head.split("\n")[header.line]
    if known > 1 or (known and len(header.cells) == 1):
        return header.line == headers[0].line or (known > 1 and (not is_prose or _is_grid(member, header)))
    if known:
        return delimited.all_names(header.cells) and (not is_prose or _is_grid(member, header))
    return delimited.all_names(header.cells) and not is_prose and _is_grid(member, header)


def _is_grid(member: Member, header: delimited.Header) -> bool:
    """Whether the lines from `header` on are cut into equally many cells."""
    lines = member.head[:_GRID_CHARACTERS].splitlines(keepends=True)[header.line :]
    rows = list(islice(filter(None, csv.reader(lines, delimiter=header.separator, skipinitialspace=True)), 6))
    return len(rows) > 1 and len(header.cells) > 1 and all(len(row) == len(header.cells) for row in rows)


def _read(member: Member) -> Iterator[Outcome]:
    return (Entry(line) for line in member.text().rstrip("\x1a").split("\n") if line.strip())


FORMAT = Format("text file", _recognises, _read)
