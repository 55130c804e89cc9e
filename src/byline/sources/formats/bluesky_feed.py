"""Saved pages of Bluesky's getAuthorFeed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from byline.sources.audience import BY_OTHERS, REPOSTED
from byline.sources.documents import has_keys, records
from byline.sources.export import Format, Outcome, each
from byline.sources.formats.bluesky_repository import entry_of
from byline.sources.members import Member


def _recognises(member: Member) -> bool:
    is_last_page = member.shows(r'\A\s*\{\s*"feed"\s*:\s*\[\s*\]')
    return is_last_page or (has_keys(member, "post", "record", "author") and member.shows(r"at://|app\.bsky\."))


def _read(member: Member) -> Iterator[Outcome]:
    pages = records(member.text(), member.label)
    feed = [item for page in pages for item in (page["feed"] if isinstance(page, dict) and "feed" in page else [page])]
    owner = _owner(feed)
    return each(feed, lambda item: _entry(item, owner))


def _is_repost(item: Any) -> bool:
    return str((item.get("reason") or {}).get("$type")).endswith("#reasonRepost")


def _owner(feed: list[Any]) -> str | None:
    """Whoever did the reposting, or else wrote the most."""
    reposters: Counter[str] = Counter()
    writers: Counter[str] = Counter()
    for item in feed:
        with suppress(AttributeError, LookupError, TypeError):
            if _is_repost(item):
                reposters[item["reason"]["by"]["did"]] += 1
            else:
                writers[item["post"]["author"]["did"]] += 1
    return next((did for did, _ in (reposters or writers).most_common(1)), None)


def _entry(item: Any, owner: str | None) -> Outcome:
    if _is_repost(item):
        return REPOSTED
    post = item["post"]
    if post["author"]["did"] != owner:
        return BY_OTHERS
    return entry_of(post["record"], post.get("uri"), post["author"].get("handle") or owner, post.get("likeCount"))


FORMAT = Format("Bluesky author feed", _recognises, _read, has_unique_ids=True)
