"""X (Twitter) archives."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from byline.posts import to_utc
from byline.sources.audience import NOT_PUBLIC, REPOSTED, is_yes
from byline.sources.documents import has_keys, items
from byline.sources.export import Entry, Format, Outcome, each, not_posts
from byline.sources.markup import unescaped
from byline.sources.members import Member
from byline.sources.titles import letters

_ASSIGNMENT = r"\A\s*(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.(tweets)_\w+)\s*="
_POST_LISTS = ("tweet", "tweets", "community_tweet")
_CIRCLE_FROM, _CIRCLE_UNTIL = datetime(2022, 8, 1, tzinfo=UTC), datetime(2023, 12, 1, tzinfo=UTC)
_MAYBE_CIRCLE = "from August 2022 to November 2023 (the account had a Circle, and the archive does not mark its posts)"
_STUB = r"https?://t\.co/\w+"
_SECONDS_APART = range(-2, 3)


def _recognises(member: Member) -> bool:
    return member.shows(_ASSIGNMENT) or (
        member.shows(r'\A\s*\[\s*\{\s*"tweet"\s*:\s*\{') and has_keys(member, "full_text")
    )


def _read(member: Member) -> Iterator[Outcome]:
    assignment = re.match(_ASSIGNMENT, member.head)
    if assignment and (name := assignment[1] or assignment[2]) not in _POST_LISTS:
        raise not_posts(member, f"an X archive's list {name!r}", "tweets.js")
    account = _Account(member)
    outcomes = each(items(member), account.entry)
    return _with_long_texts(list(outcomes), member) if member.beside("note-tweet.js") else outcomes


def _with_long_texts(outcomes: list[Outcome], member: Member) -> Iterator[Outcome]:
    """A long post's record has no id, and a thread's parts share a second, so the longest equal opening decides."""
    by_second: dict[int, list[tuple[int, Entry]]] = defaultdict(list)
    for place, entry in enumerate(outcomes):
        if isinstance(entry, Entry) and isinstance(entry.time, datetime):
            by_second[int(entry.time.timestamp())].append((place, entry))
    for note in _listed(member, "note-tweet", "noteTweet"):
        core, time = note.get("core") or {}, _time_of(note.get("createdAt"))
        if time and isinstance(text := core.get("text"), str):
            whole = _opening(unescaped(text))
            near = (post for apart in _SECONDS_APART for post in by_second.get(int(time.timestamp()) + apart, ()))
            openings = ((_opening(entry.text or ""), place, entry) for place, entry in near if outcomes[place] is entry)
            if alike := [each for each in openings if each[0] and whole.startswith(each[0])]:
                _, place, entry = max(alike, key=lambda each: len(each[0]))
                links = {url.get("shortUrl"): url.get("expandedUrl") for url in core.get("urls") or ()}
                outcomes[place] = entry._replace(text=_with_links(text, links))
    return iter(outcomes)


def _listed(member: Member, stem: str, key: str) -> Iterator[dict[str, Any]]:
    """The records of another of the archive's lists, in all its parts."""
    part, number = member.beside(f"{stem}.js"), 1
    while part:
        yield from (item.get(key, item) for item in items(part) if isinstance(item, dict))
        part, number = member.beside(f"{stem}-part{number}.js"), number + 1


class _Account:
    """What the archive's other files say about its posts."""

    def __init__(self, member: Member) -> None:
        self._name = next((account.get("username") for account in _listed(member, "account", "account")), None)
        switches = _listed(member, "protected-history", "protectedHistory")
        latest = max(switches, key=lambda switch: str(switch.get("protectedAt")), default={})
        self._is_protected = str(latest.get("action")).lower() == "protect"
        self._circle_posts = set(map(_id_of, _listed(member, "twitter-circle-tweet", "tweet")))
        circles = (member.beside(name) for name in ("twitter-circle.js", "twitter-circle-member.js"))
        self._has_unmarked_circle = not self._circle_posts and any(file and "{" in file.head for file in circles)

    def entry(self, item: Any) -> Outcome:
        tweet = item.get("tweet", item)
        key, time, user = _id_of(tweet), _time_of(tweet.get("created_at")), tweet.get("user") or {}
        if self._is_protected or is_yes(user.get("protected")) or key in self._circle_posts:
            return NOT_PUBLIC
        if self._has_unmarked_circle and (time is None or _CIRCLE_FROM <= time < _CIRCLE_UNTIL):
            return _MAYBE_CIRCLE
        if tweet.get("retweeted_status"):
            return REPOSTED
        if _is_replaced(key, tweet.get("edit_info") or {}):
            return "replaced by an edit"
        text = tweet.get("full_text") or tweet.get("text") or ""
        links = {url.get("url"): url.get("expanded_url") for url in (tweet.get("entities") or {}).get("urls") or ()}
        author, likes = self._name or user.get("screen_name"), tweet.get("favorite_count")
        return Entry(_with_links(text, links), time=time or tweet.get("created_at"), author=author, likes=likes, id=key)


def _id_of(tweet: dict[str, Any]) -> str:
    return str(tweet.get("id_str") or tweet.get("id") or "")


def _time_of(spelled: Any) -> datetime | None:
    for parse in (
        datetime.fromisoformat,
        lambda text: parsedate_to_datetime(re.sub(r"(\S+) (\d{4})$", r"\2 \1", text)),
    ):
        try:
            return to_utc(parse(spelled))
        except TypeError, ValueError, OverflowError:
            continue
    return None


def _is_replaced(key: str, edits: dict[str, Any]) -> bool:
    control = edits.get("initial") or (edits.get("edit") or {}).get("editControlInitial") or {}
    versions = [str(version) for version in control.get("editTweetIds") or ()]
    return key in versions and key != max(versions, key=lambda version: (len(version), version))


def _opening(text: str) -> str:
    """A reply's short text has the handles that it answers, which its long text lacks."""
    return letters(re.sub(r"https?://\S+|@\w+|[<>]", "", text))


def _with_links(text: str, links: dict[Any, Any]) -> str:
    """A stub that leads to no listed address stands for a picture or a video."""
    return re.sub(_STUB, lambda stub: str(links.get(stub[0]) or ""), unescaped(text))


FORMAT = Format(
    "X archive",
    _recognises,
    _read,
    posts_at=r"(?:data/)?(?:(?:community-)?tweets?(?:-part\d+)?|js/tweets/\d{4}_\d\d)\.js",
    signs=r"data/(?:account|tweets?|direct-messages?)\.js",
    if_missing="Give the archive that has data/tweets.js.",
)
