"""Ghost exports."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from byline.sources.audience import NOT_POSTS, PAID, STARTER, UNPUBLISHED, is_yes
from byline.sources.documents import documents, has_keys
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.markup import html_text, markdown_text
from byline.sources.members import Member

_GHOST_USER = "5951f5fca366002ebd5dbef7"
_STARTERS = {"welcome-to-ghost": "You're live!", "coming-soon": "a brand new site by"}


def _recognises(member: Member) -> bool:
    is_wrapped = has_keys(member, "db") or has_keys(member, "posts|meta")
    return is_wrapped and member.shows(r'\A\s*\{\s*"(?:db|meta|data)"') and member.shows(r'"data"\s*:\s*\{')


def _read(member: Member) -> Iterator[Outcome]:
    for document in documents(member.text(), member.label):
        for database in document.get("db") or [document]:
            yield from _outcomes(database["data"])


def _outcomes(tables: dict[str, Any]) -> Iterator[Outcome]:
    def rows(name: str) -> list[dict[str, Any]]:
        return [row for row in tables.get(name) or () if isinstance(row, dict)]

    names = {str(user.get("id")): user.get("name") or user.get("slug") for user in rows("users")}
    # Reversed, so that a post's first author is the one that stays.
    links = sorted(rows("posts_authors"), key=lambda link: str(link.get("sort_order") or 0))[::-1]
    writers = {str(link.get("post_id")): link.get("author_id") for link in links}

    def entry(post: dict[str, Any]) -> Outcome:
        if post.get("type") not in (None, "post") or is_yes(post.get("page")):
            return NOT_POSTS
        if post.get("status") != "published":
            return UNPUBLISHED
        if post.get("visibility") not in (None, "public"):
            return PAID
        writer, text = str(writers.get(str(post.get("id"))) or post.get("author_id")), _text(post)
        if writer == _GHOST_USER or _STARTERS.get(post.get("slug") or "", "\0") in text[:200].replace("’", "'"):
            return STARTER
        title = None if post.get("title") == "(Untitled)" else post.get("title")
        return Entry(text, title, post.get("published_at"), names.get(writer), id=post.get("id"))

    return each(tables["posts"], entry)


def _text(post: dict[str, Any]) -> str:
    readers: dict[str, Callable[[Any], str]] = {
        "html": html_text,
        "plaintext": str.strip,
        "lexical": _of_lexical,
        "mobiledoc": _of_mobiledoc,
        "markdown": markdown_text,
    }
    for key, read in readers.items():
        if post.get(key) and (text := read(post[key])):
            return text
    return ""


def _of_card(card: dict[str, Any]) -> str:
    return markdown_text(card.get("markdown") or "") or html_text(card.get("html") or card.get("calloutText") or "")


def _of_lexical(source: Any) -> str:
    def text(node: dict[str, Any]) -> str:
        kind = node.get("type")
        if kind in ("markdown", "html", "callout"):
            return _of_card(node) + "\n\n"
        inner = "\n" if kind == "linebreak" else node.get("text") or "".join(map(text, node.get("children") or ()))
        is_block = "children" in node and kind not in ("link", "autolink", "list")
        return f"{inner.strip()}\n\n" if is_block and inner.strip() else inner

    return text(_parsed(source)["root"]).strip()


def _of_mobiledoc(source: Any) -> str:
    document = _parsed(source)

    def line(markers: list[Any]) -> str:
        # The other kind of marker is an atom, which in Ghost is a line break.
        return "".join(marker[3] if marker[0] == 0 else "\n" for marker in markers)

    blocks = []
    for kind, *section in document["sections"]:
        if kind == 1:
            blocks.append(line(section[1]))
        elif kind == 3:
            blocks += map(line, section[1])
        elif kind == 10 and (card := document["cards"][section[0]])[0] not in (
            "embed",
            "bookmark",
            "email",
            "email-cta",
        ):
            blocks.append(_of_card(card[1]))
    return "\n\n".join(filter(None, blocks))


def _parsed(source: Any) -> Any:
    return json.loads(source, strict=False) if isinstance(source, str) else source


FORMAT = Format("Ghost export", _recognises, _read, posts_at=r"[^/]*\.ghost\.[^/]*json")
