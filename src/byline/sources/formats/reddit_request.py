"""Reddit's answer to a data request."""

import re
from collections.abc import Iterator
from typing import Any

from byline.sources.audience import DELETED, TOMBSTONES
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.markup import markdown_text, unescaped
from byline.sources.members import Member
from byline.sources.tables import has_columns, rows_of

_COLUMNS = ("permalink", "date", "subreddit", "body")
_GONE = (*TOMBSTONES, "[deleted by user]", "[ Removed by Reddit ]", "[ Removed by moderator ]")


def _recognises(member: Member) -> bool:
    # With an author or a score it is somebody's own table, whose columns must not be lost.
    return has_columns(member, *_COLUMNS) and not has_columns(member, "author") and not has_columns(member, "score")


def _read(member: Member) -> Iterator[Outcome]:
    return each(rows_of(member, *_COLUMNS), lambda row: entry_of(row, row["body"], row["date"]))


def entry_of(record: dict[str, Any], body: str | None, time: Any) -> Outcome:
    title, body = unescaped(record.get("title") or ""), unescaped(body or "").strip()
    if any(part in _GONE for part in (title, body, record.get("author"))):
        return DELETED
    # A line that opens with ">" quotes someone else, unless it is a >!spoiler!<.
    own = re.sub(r"(?m)^[ \t]*>(?!!).*|>!|!<", "", body)
    text = markdown_text(own, html=False).replace("\u200b", "")
    return Entry(
        text, title, time, record.get("author"), record.get("score"), record.get("id"), record.get("subreddit")
    )


FORMAT = Format(
    "Reddit data request",
    _recognises,
    _read,
    posts_at=r"(?:posts|comments)(?:_\d+)?\.(?:csv|xlsx)",
    signs=r"(?:chat_history|post_headers|comment_headers|post_votes|saved_posts|subscribed_subreddits)\.csv",
    if_missing="Give the zip that has posts.csv or comments.csv.",
)
