"""Xiaohongshu notes, as MediaCrawler saves them."""

import re
from collections.abc import Iterator
from typing import Any

from byline.sources.documents import has_keys
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.members import Member
from byline.sources.tables import has_columns, rows_of
from byline.sources.values import count_of

_TITLE_CUT_AT = 255


def _read(member: Member) -> Iterator[Outcome]:
    return each(rows_of(member, "noteid", "desc"), _entry)


def _entry(note: dict[str, Any]) -> Entry:
    title, text = note.get("title") or "", note["desc"] or ""
    likes = count_of(note.get("likedcount"))
    return Entry(
        _plain(text),
        # The crawler gives an untitled note its opening as a title.
        None if title == text[:_TITLE_CUT_AT].strip() else _plain(title),
        note.get("time"),
        # Nicknames are masked in newer files, and two people may share one.
        note.get("userid") or note.get("creatorhash") or note.get("nickname"),
        None if likes is not None and likes < 0 else likes,
        note["noteid"],
    )


def _plain(text: str) -> str:
    """Tags as #name, and no stickers."""
    text = re.sub(
        r"\[(?:话题|时刻|投票|地点|商品|品牌)\]#?|\[\w{1,8}R\](?<=[^\x00-\x7f]R\])|\[(?:doge|okR)\]", " ", text
    )
    return re.sub(r" ?\n ?", "\n", re.sub("[ \t\ufeff\xa0]+", " ", text))


FORMAT = Format(
    "Xiaohongshu crawl",
    lambda member: has_keys(member, "note_id", "desc") or has_columns(member, "noteid", "desc"),
    _read,
    posts_at=r"[^/]*_contents_[^/]*\.(?:jsonl?|csv|xlsx)",
    has_unique_ids=True,
)
