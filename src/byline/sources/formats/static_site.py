"""Hugo and Jekyll folders, and single posts with front matter."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from byline.sources import front_matter
from byline.sources.audience import FLAG_COLUMNS, NOT_POSTS, NOT_PUBLIC, UNPUBLISHED, flagged, is_no, is_yes
from byline.sources.columns import plain_name
from byline.sources.drafts import title_and_text
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.members import Member
from byline.sources.times import time_of
from byline.sources.values import text_of

_SUFFIX = r"\.(?:md|markdown|mdown|mkd|mdx|html?)"
_DATED_NAME = r"(\d{4})-(\d\d?)-(\d\d?)-"
_LANGUAGE = r"(?:[a-z]{2}(?:-[a-z]{2,4})?/)?"
_PAGE = (
    r"(?i)/(?:_index|readme|license|changelog|contributing)(?:\.[\w-]+)+$"
    # A file or a bundle directly in content/ belongs to no section.
    rf"|(?:^|/)content/{_LANGUAGE}(?:[^/]+|[^/]+/index\.[^/]+)$"
)


def _recognises(member: Member) -> bool:
    if member.suffix not in (".md", ".markdown") and member.shows(r"\A\s*\{"):
        return False
    is_jekyll_post = "_posts/" in member.path and re.match(_DATED_NAME, member.name)
    return bool(is_jekyll_post or front_matter.split(member.head)[0])


def _read(member: Member) -> Iterator[Outcome]:
    if re.search(r"(?:^|/)_?drafts/", member.path):
        return iter([UNPUBLISHED])
    return iter([NOT_POSTS]) if re.search(_PAGE, member.path) else each([member], _entry)


def _parts(member: Member) -> tuple[dict[str, Any], str]:
    language, source, body = front_matter.split(member.text())
    if language is None and member.shows(r"\A\s*(?:---|\+\+\+)"):
        raise ValueError("front matter that is not closed may hide a draft")
    return front_matter.settings(language, source), body


def _entry(member: Member) -> Outcome:
    own, body = _parts(member)
    settings = _inherited(member) | {name: value for name, value in own.items() if value not in ("", "null", "~")}
    named = re.match(_DATED_NAME, member.name)
    time = settings.get("date") or settings.get("publishdate") or (named and "{}-{:0>2}-{:0>2}".format(*named.groups()))
    is_in_hugo = "content" in (member.disk.parts if member.disk else member.path.split("/"))
    # Beside a bundle's index.md, a file is one of its resources.
    is_resource = is_in_hugo and not member.name.startswith("index.") and member.beside("index.md")
    if is_resource or _is_page(settings) or not (own or named):
        return NOT_POSTS
    is_ahead = any(_is_past(when) is False for when in (time, settings.get("publishdate")))
    if (
        is_yes(settings.get("draft"))
        or is_no(settings.get("published"))
        or is_ahead
        or _is_past(settings.get("expirydate"))
    ):
        return UNPUBLISHED
    if any(
        flagged(plain_name(name), text_of(settings[name]) or "")
        for name in settings
        if plain_name(name) in FLAG_COLUMNS
    ):
        return NOT_PUBLIC
    title, text = title_and_text(text_of(settings.get("title")), body, member.suffix)
    author = settings.get("author") or settings.get("authors")
    return Entry(text, title, time, author[0] if isinstance(author, list) else author)


def _inherited(member: Member) -> dict[str, Any]:
    """Whether the sections above hand down that their pages are drafts or are not built."""
    inherited: dict[str, Any] = {}
    for depth in reversed(range(member.path.count("/"))):
        if section := member.beside("../" * depth + "_index.md"):
            with suppress(ValueError):
                cascade = _parts(section)[0].get("cascade")
                for rule in cascade if isinstance(cascade, list) else [cascade or {}]:
                    inherited |= {name: rule[name] for name in ("draft", "build", "_build") if name in rule}
    return inherited


def _is_page(settings: dict[str, Any]) -> bool:
    build = settings.get("build") or settings.get("_build")
    render = build.get("render") if isinstance(build, dict) else None
    is_unbuilt = is_yes(settings.get("headless")) or render in ("never", "link") or is_no(render)
    return is_unbuilt or "page" in (settings.get("type"), settings.get("layout"))


def _is_past(spelled: Any) -> bool | None:
    with suppress(ValueError):
        if (text := text_of(spelled)) and (time := time_of(text)):
            return time <= datetime.now(UTC)
    return None


FORMAT = Format(
    "Hugo or Jekyll blog",
    _recognises,
    _read,
    posts_at=rf"(?:content|_posts|_drafts)/.+{_SUFFIX}",
    foreign=r"(?:^|/)(?:themes|_?vendor|_site|public|resources|exampleSite|static|assets|layouts)/",
    signs=r"hugo\.(?:toml|ya?ml|json)|_config\.ya?ml|archetypes/default\.md",
    if_missing="Give the folder that has content/ or _posts/, or the folder of the posts themselves.",
)
