"""Pushshift and Arctic Shift dumps of Reddit, with one JSON object on each line."""

from collections.abc import Iterator
from typing import Any

from byline.sources.audience import FLAG_COLUMNS, flagged
from byline.sources.columns import plain_name
from byline.sources.containers import FREE_BYTES
from byline.sources.documents import BROKEN_LINE, documents_of_line, has_keys, records
from byline.sources.export import Format, Outcome, each
from byline.sources.files import check_size
from byline.sources.formats.reddit_request import entry_of
from byline.sources.members import Member

_LONGEST_LINE = 10**7
_FLAGS = {key: plain_name(key) for key in ("crosspost_parent", "subreddit_type", *sorted(FLAG_COLUMNS))}


def _read(member: Member) -> Iterator[Outcome]:
    check_size(member.label, member.size)
    is_streamed = not member.is_short and member.start.startswith(b'{"')
    return each(_streamed(member) if is_streamed else records(member.text(), member.label), _entry)


def _streamed(member: Member) -> Iterator[Any]:
    """Line by line, since a dump expands to many times the memory that its posts take."""
    with member.open() as stream:
        # A bomb shows itself in this much, which is far quicker to expand than to parse.
        stream.read(FREE_BYTES + 1)
    with member.open() as stream:
        while line := stream.readline(_LONGEST_LINE + 1):
            check_size(f"A line of {member.label}", len(line), _LONGEST_LINE)
            found = documents_of_line(line.decode(errors="replace").strip("\0"))
            if BROKEN_LINE in found and not line.endswith(b"\n"):
                raise ValueError("its last line is cut short")
            yield from found


def _entry(record: dict[str, Any]) -> Outcome:
    reasons = (flagged(_FLAGS[key], str(record[key] or "")) for key in sorted(_FLAGS.keys() & record.keys()))
    body = record.get("selftext") or record.get("body")
    return next(filter(None, reasons), None) or entry_of(record, body, record.get("created_utc"))


FORMAT = Format(
    "Reddit dump", lambda member: has_keys(member, "created_utc", "author", "subreddit", "selftext|body"), _read
)
