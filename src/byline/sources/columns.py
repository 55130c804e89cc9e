"""The usual names of a table's columns."""

from collections.abc import Iterable, Mapping

import regex

# For each field, its names from the most to the least certain.
Names = Mapping[str, tuple[str, ...]]

_AUTHOR = (
    *("author", "authorname", "username", "screenname", "handle", "user", "account", "creator", "writer", "nickname"),
    *("authorid", "userid"),
)
POST_COLUMNS: Names = {
    "id": ("id", "postid", "tweetid", "noteid", "idstr"),
    "author": _AUTHOR,
    "time": (
        *("time", "createdat", "publishedat", "datepublished", "published", "timestamp", "datetime", "date"),
        *("createdutc", "created", "postedat", "postdate", "pubdate", "publishdate", "publisheddate", "posted"),
    ),
    "title": ("title", "headline", "posttitle", "subject", "heading"),
    "text": (
        *("fulltext", "text", "body", "content", "selftext", "posttext", "postcontent", "tweettext", "tweet"),
        *("caption", "post", "article", "description", "desc"),
    ),
    "likes": (
        "likes",
        "likecount",
        "likescount",
        "likedcount",
        "favoritecount",
        "favorites",
        "score",
        "upvotes",
        "ups",
    ),
    "community": ("community", "subreddit", "forum", "publication"),
}
PROFILE_COLUMNS: Names = {"author": _AUTHOR, "bio": ("bio", "biography", "description", "about", "profile")}


def plain_name(name: object) -> str:
    """ "Created At", "created_at" and "createdAt" are one name."""
    return regex.sub(r"[\W_]+", "", str(name)).casefold()


def count_known(header: Iterable[object], names: Names) -> int:
    present = set(map(plain_name, header))
    return sum(not present.isdisjoint(aliases) for aliases in names.values())
