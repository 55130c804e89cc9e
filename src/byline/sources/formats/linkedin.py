"""LinkedIn archives."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from byline.sources.audience import NOT_PUBLIC
from byline.sources.columns import plain_name
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.members import Member
from byline.sources.tables import has_columns, rows_of

# LinkedIn writes MEMBER_NETWORK on posts that anyone can read.
_PUBLIC = ("", "membernetwork", "public", "anyone")
_MATHEMATICAL_LETTERS = "[\U0001d400-\U0001d7ffℎ]+"


def _read(member: Member) -> Iterator[Outcome]:
    return each(rows_of(member, "sharecommentary"), _entry)


def _entry(row: dict[str, Any]) -> Outcome:
    link, text = row.get("sharelink") or "", row["sharecommentary"] or ""
    if "grouppost" in link.lower():
        return "in a group"
    if plain_name(row.get("visibility") or "") not in _PUBLIC:
        return NOT_PUBLIC
    # The export puts a quote on each side of every line break. Where one lacks them, the quotes are the writer's.
    if text.count('"\n"') == text.count("\n"):
        text = text.replace('"\n"', "\n")
    text = re.sub(_MATHEMATICAL_LETTERS, lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return Entry(text, time=row.get("date"), id=link)


FORMAT = Format(
    "LinkedIn archive",
    lambda member: has_columns(member, "sharecommentary"),
    _read,
    posts_at=r"shares(?:_[^/]*)?\.(?:csv|xlsx)",
    signs=r"(?-i:(?:Profile|Connections|Positions|Invitations|Registration|Rich_Media)\.csv)",
    if_missing="Shares.csv comes only with the larger archive: ask LinkedIn for that one.",
)
