"""Instagram and Threads exports."""

import re
from collections.abc import Iterator
from typing import Any

from byline.sources.audience import is_no
from byline.sources.documents import has_keys, records
from byline.sources.export import Entry, Format, Outcome, each, not_posts
from byline.sources.members import Member

_POST_LISTS = ("ig_reels_media", "text_post_app_text_posts")
_NAMED_LIST = r'\A\s*\{\s*"((?:ig|text_post_app)_\w+)"'
_PROFILES = [
    f"{top}{folder}personal_information.json"
    for top in ("../../", "../", "")
    for folder in ("personal_information/personal_information/", "personal_information/", "account_information/", "")
]
# The profile's labels are in the account's language.
_USERNAME = (
    r"(?i)user ?name|benutzername|gebruikersnaam|nom\w* (?:d\W?\w? ?)?u[st]\w+|用户名|用戶名|ユーザーネーム|사용자 이름"
)
_PRIVATE = r"(?i)priv|prywat|pribadi|gizli|закрыт|非公開|不公開|私密|비공개|riêng tư"
_FALSE = r"(?i)nein|non|não|nee|nie|нет|否|いいえ|아니요|hayır|tidak"


def _recognises(member: Member) -> bool:
    is_posts = member.shows(r'\A\s*+\[?\s*\{\s*"(?:media|title|creation_timestamp)"')
    return member.shows(_NAMED_LIST) or (is_posts and has_keys(member, "media", "creation_timestamp"))


def _read(member: Member) -> Iterator[Outcome]:
    listed = re.match(_NAMED_LIST, member.head)
    if (listed and listed[1] not in _POST_LISTS) or re.match(r"archived|stories|recently_deleted", member.name):
        raise not_posts(member, "stories, or archived, deleted or other content", "posts_1.json")
    posts = records(member.text(), member.label)
    if listed:
        posts = [post for page in posts for post in page[listed[1]]]
    profile = _profile(member)
    if any(re.search(_PRIVATE, label) and not _is_false(value) for label, value in profile.items()):
        return ("of a private account" for _ in posts)
    author = next((value for label, value in profile.items() if re.fullmatch(_USERNAME, label)), None)
    return each(posts, lambda post: _entry(post, author))


def _is_false(value: str) -> bool:
    return not value or is_no(value) or bool(re.fullmatch(_FALSE, value))


def _profile(member: Member) -> dict[str, str]:
    # Threads keeps a profile of its own beside its posts, and may be private where Instagram is not.
    files = filter(None, (member.beside(*_PROFILES), member.beside("personal_information.json")))
    users = (users for file in files for page in records(file.text(), file.label) for users in page.values())
    fields = (each[0].get("string_map_data") or {} for each in users if isinstance(each, list) and each)
    return {
        _decoded(label): _decoded(str(field.get("value") or "")) for each in fields for label, field in each.items()
    }


def _entry(post: dict[str, Any], author: str | None) -> Outcome:
    first = (post.get("media") or [{}])[0]
    caption, time = (post.get(key) or first.get(key) for key in ("title", "creation_timestamp"))
    return Entry(_decoded(caption or ""), time=time, author=author)


def _decoded(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


FORMAT = Format(
    "Meta export",
    _recognises,
    _read,
    posts_at=r"(?:your_instagram_activity/)?(?:media/|content/|threads/)?(?:posts_\d+|reels|threads_and_replies)\.json",
    signs=r"your_instagram_activity/.*|(?:personal_information/)+personal_information\.\w+|messages/inbox/.*",
    if_missing="Ask Instagram or Threads for an export of your posts in JSON, not in HTML.",
)
