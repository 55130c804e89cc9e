"""A post, and the ways of picking from a table of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, date, datetime

from byline.errors import BylineError, listing

_BEFORE_ALL = datetime.min.replace(tzinfo=UTC)


def to_utc(moment: datetime | date | str) -> datetime:
    """A time in UTC, from ISO 8601 text too. A time with no zone is taken as UTC."""
    if isinstance(moment, str):
        try:
            moment = datetime.fromisoformat(moment.strip())
        except ValueError:
            raise BylineError(f"{moment!r} is not a date. Write it as 2026-03-31 or 2026-03-31T14:00:00Z.") from None
    if not isinstance(moment, date):
        raise BylineError(f"{moment!r} is not a date. Give a datetime, or text such as '2026-03-31'.")
    if not isinstance(moment, datetime):
        moment = datetime(moment.year, moment.month, moment.day)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise BylineError(f"{moment.isoformat()} is at the very edge of the calendar. Give a real date.") from None


@dataclass(frozen=True, slots=True)
class Post:
    """One public post. `likes` is None where the count is unknown, which is not the same as zero."""

    text: str
    _: KW_ONLY
    id: str | None = None
    author: str | None = None
    time: datetime | None = None
    title: str | None = None
    likes: int | None = None
    community: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise BylineError(f"A post's text must be a string, not {type(self.text).__name__}.")
        if self.time is not None and getattr(self.time, "tzinfo", None) is not UTC:
            object.__setattr__(self, "time", to_utc(self.time))


def in_time_order(posts: Iterable[Post]) -> list[Post]:
    """Oldest first. Undated posts come before all others; they, and ties, keep the order given."""
    return sorted(posts, key=lambda post: post.time or _BEFORE_ALL)


def evenly_spread[Item](items: Sequence[Item], most: int) -> list[Item]:
    """At most `most` of the items, at equal steps back from the last."""
    if len(items) <= most:
        return list(items)
    return [items[(place + 1) * len(items) // most - 1] for place in range(most)]


def by_author(posts: Iterable[Post]) -> dict[str | None, list[Post]]:
    return _grouped(posts, lambda post: post.author)


def by_community(posts: Iterable[Post]) -> dict[str | None, list[Post]]:
    return _grouped(posts, lambda post: post.community)


def _grouped(posts: Iterable[Post], key: Callable[[Post], str | None]) -> dict[str | None, list[Post]]:
    groups: dict[str | None, list[Post]] = defaultdict(list)
    for post in posts:
        groups[key(post)].append(post)
    return dict(groups)


def of_one_author(posts: Sequence[Post], author: str | None) -> list[Post]:
    """The posts of `author`, who may go unnamed only where the table holds nobody else."""
    counts = Counter(post.author for post in posts if post.author is not None)
    if author is not None:
        name = author_called(author, counts)
        return [post for post in posts if post.author == name]
    if len(counts) > 1:
        raise BylineError(f"These posts are by {len(counts):,} authors. Choose one with --author: {_known(counts)}.")
    return list(posts)


def author_called(author: str, counts: Mapping[str, int]) -> str:
    """The name, of those whose posts are counted, that the user means. Letter case and an @ do not matter."""
    if not counts:
        raise BylineError(f"These posts name no author, so none is by {author!r}. Leave out --author.")
    matches = [author] if author in counts else [name for name in counts if _handle(name) == _handle(author)]
    if len(matches) != 1:
        raise BylineError(f"No post is by {author!r}. Choose an author with --author: {_known(counts)}.")
    return matches[0]


def _known(counts: Mapping[str, int]) -> str:
    return listing(f"{name} ({count})" for name, count in Counter(counts).most_common())


def _handle(name: str) -> str:
    return name.strip().lstrip("@").casefold()
