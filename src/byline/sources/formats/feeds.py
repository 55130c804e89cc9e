"""RSS and Atom feeds."""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from byline.sources.audience import NOT_POSTS, NOT_PUBLIC, UNPUBLISHED
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.feed_xml import repaired, root_tag
from byline.sources.markup import html_text
from byline.sources.members import Member

CAVEAT = "A feed holds only the latest posts."
# WordPress ends an excerpt with a mark, and signs each item.
_SIGNATURE = r"\[…\](?=\n|\Z)|\nThe post .{1,300} (?:appeared first|first appeared) on .{1,200}\Z"


def _read(member: Member) -> Iterator[Outcome]:
    import feedparser

    # A stream, since feedparser would take a string for an address or a path.
    source = io.BytesIO(repaired(member).encode(errors="ignore"))
    parsed = feedparser.parse(source, sanitize_html=False, resolve_relative_uris=False)
    # In Atom alone, the feed's author is also that of an entry which names none.
    owner = _author(parsed.feed) if parsed.get("version", "").startswith("atom") else None
    return each(parsed.entries, lambda entry: _entry(entry, owner))


def _entry(entry: Any, owner: str | None) -> Outcome:
    # Blogger's backups are Atom, with drafts, comments and settings among the posts.
    kinds = [tag["term"] for tag in entry.get("tags", ()) if (tag.get("scheme") or "").endswith("#kind")]
    if any(not kind.endswith("#post") for kind in kinds) or entry.get("blogger_type", "POST") != "POST":
        return NOT_POSTS
    if entry.get("app_draft") == "yes" or entry.get("blogger_status", "LIVE") != "LIVE":
        return UNPUBLISHED
    title = _text(entry.get("title_detail"))
    text = next(filter(None, map(_text, (*entry.get("content", ()), entry.get("summary_detail")))), "")
    if title.startswith("Protected: ") and re.search("protected post|password.protected|^$", text):
        return NOT_PUBLIC
    text = re.sub(_SIGNATURE, "", text)
    stamp = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    time = datetime(*stamp[:6]) if stamp else entry.get("published")
    return Entry(text, title, time, _author(entry) or owner, id=entry.get("id"))


def _text(detail: Any) -> str:
    if not detail:
        return ""
    value: str = detail["value"]
    return value if detail["type"] == "text/plain" else html_text(value, keep_lines="<" not in value)


def _author(entry: Any) -> str | None:
    """The name alone, since RSS gives an e-mail address with it or in its place."""
    name: str | None = next(filter(None, (author.get("name") for author in entry.get("authors", ()))), None)
    return name


FORMAT = Format("feed", lambda member: bool(root_tag(member)), _read, caveat=CAVEAT)
