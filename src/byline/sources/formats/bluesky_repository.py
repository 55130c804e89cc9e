"""Bluesky repositories (.car)."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from byline.sources.audience import REPOSTED
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.members import Member

if TYPE_CHECKING:
    from libipld import CID


def _read(member: Member) -> Iterator[Outcome]:
    import libipld

    header, blocks = libipld.decode_car(member.content())
    commit = blocks[header["roots"][0]]
    records = sorted(_records(blocks, commit["data"]), key=lambda record: record[0])
    yield from (REPOSTED for key, _ in records if key.startswith("app.bsky.feed.repost/"))
    posts = [(key, blocks[link]) for key, link in records if key.startswith("app.bsky.feed.post/")]
    yield from each(posts, lambda post: entry_of(post[1], f"at://{commit['did']}/{post[0]}", commit["did"]))


def _records(blocks: Mapping[CID, Any], root: CID) -> Iterator[tuple[str, CID]]:
    """Each key in the tree and its block's link. A block outside the tree may be a deleted post."""
    waiting, seen = [root], set()
    while waiting:
        link = waiting.pop()
        if link is not None and link not in seen:
            seen.add(link)
            waiting.append(blocks[link].get("l"))
            key = b""
            for entry in blocks[link]["e"]:
                key = key[: entry["p"]] + entry["k"]
                waiting.append(entry.get("t"))
                yield key.decode(errors="replace"), entry["v"]


def entry_of(record: dict[str, Any], uri: str | None, author: str | None, likes: Any = None) -> Entry:
    original = (record.get("text") or "").encode(errors="ignore")
    text = original.decode()
    for facet in record.get("facets") or ():
        index = facet.get("index") or {}
        shown = original[index.get("byteStart") : index.get("byteEnd")].decode(errors="replace")
        address = next((feature["uri"] for feature in facet.get("features") or () if "uri" in feature), "")
        # Only an address that was shortened: a facet may also link plain words, or have wrong offsets.
        if "." in (start := shown.rstrip(".…")) and start in address and address not in text:
            text = text.replace(shown, address, 1)
    return Entry(text, time=record.get("createdAt"), author=author, likes=likes, id=uri)


FORMAT = Format("Bluesky repository", lambda member: b"\xa2eroots" in member.start[:10], _read, has_unique_ids=True)
