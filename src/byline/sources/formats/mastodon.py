"""Mastodon archives."""

import re
from collections.abc import Iterator
from typing import Any

from byline.sources.audience import BY_OTHERS, NOT_POSTS, NOT_PUBLIC, REPOSTED
from byline.sources.documents import documents, has_keys, items
from byline.sources.export import Entry, Format, Outcome, each, not_posts
from byline.sources.markup import html_text
from byline.sources.members import Member

_PUBLIC = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def _read(member: Member) -> Iterator[Outcome]:
    if member.shows(r'"id"\s*:\s*"(?:likes|bookmarks)\.json"'):
        raise not_posts(member, "links to other people's posts", "outbox.json")
    actor = member.beside("actor.json")
    profiles = documents(actor.text(), actor.label) if actor else []
    names = {profile.get("id"): profile.get("preferredUsername") for profile in profiles}
    return each(items(member, "orderedItems"), lambda activity: _entry(activity, names))


def _entry(activity: dict[str, Any], names: dict[Any, Any]) -> Outcome:
    if activity["type"] != "Create":
        return REPOSTED if activity["type"] == "Announce" else NOT_POSTS
    post = activity["object"]
    addressed = post if "to" in post or "cc" in post else activity
    lists = (addressed.get(key) or [] for key in ("to", "cc"))
    if not any(address in _PUBLIC for each in lists for address in ([each] if isinstance(each, str) else each)):
        return NOT_PUBLIC
    actor = activity.get("actor") or post.get("attributedTo")
    if (post.get("attributedTo") or actor) != actor:
        return BY_OTHERS
    content = post.get("content") or next(iter((post.get("contentMap") or {}).values()), "")
    in_address = re.search(r"/(?:@|users/)([^/\s]+)", f"{post.get('url')} {actor}")
    likes = post.get("likes")
    # "summary" is a content warning, not a title.
    return Entry(
        html_text(content),
        time=post.get("published") or activity.get("published"),
        author=names.get(actor) or (in_address and in_address[1]),
        likes=likes.get("totalItems") if isinstance(likes, dict) else None,
        id=post.get("id"),
    )


FORMAT = Format(
    "Mastodon archive",
    lambda member: has_keys(member, "orderedItems"),
    _read,
    posts_at=r"outbox\.json",
    signs=r"actor\.json",
    if_missing="Give the archive that has outbox.json.",
)
