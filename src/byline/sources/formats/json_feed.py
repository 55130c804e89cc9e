"""JSON Feed files."""

from collections.abc import Iterator
from typing import Any

from byline.sources.documents import documents, has_keys
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.formats.feeds import CAVEAT
from byline.sources.markup import html_text
from byline.sources.members import Member


def _recognises(member: Member) -> bool:
    is_declared = has_keys(member, "version") and member.shows(r'"version"\s*:\s*"https?:[\\/]+jsonfeed\.org')
    return is_declared or has_keys(member, "items", "content_text|content_html")


def _read(member: Member) -> Iterator[Outcome]:
    (feed,) = documents(member.text(), member.label)
    return each(feed["items"], lambda item: _entry(item, feed))


def _entry(item: dict[str, Any], feed: dict[str, Any]) -> Entry:
    text = item.get("content_text") or html_text(item.get("content_html") or "") or item.get("summary")
    authors = item.get("authors") or item.get("author") or feed.get("authors") or feed.get("author")
    time = item.get("date_published") or item.get("date_modified")
    return Entry(text, item.get("title"), time, authors[0] if isinstance(authors, list) else authors, id=item.get("id"))


FORMAT = Format("JSON Feed", _recognises, _read, caveat=CAVEAT)
