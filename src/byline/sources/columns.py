"""The usual names of a table's columns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import regex

# For each field, its names from the most to the least certain.
Names = Mapping[str, Sequence[str]]
Row = dict[str, Any]  # Keyed by plain column names.

_NOT_A_LETTER = regex.compile(r"[\W_]+")
_AUTHOR = "author authorname username screenname handle user account creator writer nickname authorid userid"


def _names(**fields: str) -> Names:
    return {field: names.split() for field, names in fields.items()}


POST_COLUMNS = _names(
    id="id postid tweetid noteid idstr",
    author=_AUTHOR,
    # "published" is last, since it may hold a yes or a no.
    time="time createdat publishedat datepublished timestamp datetime date createdutc created postedat postdate "
    "pubdate publishdate publisheddate posted published",
    title="title headline posttitle subject heading",
    text="fulltext text body content selftext posttext postcontent tweettext tweet caption post article "
    "description desc",
    likes="likes likecount likescount likedcount favoritecount favorites score upvotes ups",
    community="community subreddit forum publication",
)
PROFILE_COLUMNS = _names(author=_AUTHOR, bio="bio biography description about profile")


def plain_name(name: object) -> str:
    """One name for "Created At", "created_at" and "createdAt"."""
    return _NOT_A_LETTER.sub("", str(name)).casefold()


def count_known(header: Iterable[object], names: Names) -> int:
    present = set(map(plain_name, header))
    return sum(not present.isdisjoint(aliases) for aliases in names.values())
