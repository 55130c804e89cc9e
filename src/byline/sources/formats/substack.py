"""Substack exports."""

import html
from collections.abc import Iterator
from typing import Any

from byline.sources.audience import NOT_POSTS, PAID, UNPUBLISHED, is_yes
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.markup import html_text
from byline.sources.members import Member
from byline.sources.tables import has_columns, rows_of

_COLUMNS = ("postid", "ispublished", "audience", "title")


def _recognises(member: Member) -> bool:
    # With a column of texts it is somebody's own table.
    return has_columns(member, *_COLUMNS) and not any(has_columns(member, name) for name in ("text", "body", "content"))


def _read(member: Member) -> Iterator[Outcome]:
    return each(rows_of(member, *_COLUMNS), lambda row: _entry(row, member))


def _entry(row: dict[str, Any], member: Member) -> Outcome:
    if (row.get("type") or "").lower() == "page":
        return NOT_POSTS
    if not is_yes(row["ispublished"]):
        return UNPUBLISHED
    if (row["audience"] or "").lower() != "everyone":
        return PAID
    key = row["postid"] or ""
    # An id with a slash would lead out of the export.
    body = None if {"/", "\\", "\0"} & set(key) else member.beside(f"posts/{key[:240]}.html")
    text = (body and html_text(body.text())) or html.unescape(row.get("subtitle") or "")
    return Entry(text, html.unescape(row["title"] or ""), row.get("postdate"), id=key)


FORMAT = Format(
    "Substack export",
    _recognises,
    _read,
    posts_at=r"posts\.(?:csv|xlsx)",
    signs=r"email_list\.[^/]+\.csv|posts/\d+\.(?:delivers|opens)\.csv",
    if_missing="Give the zip that has posts.csv.",
)
