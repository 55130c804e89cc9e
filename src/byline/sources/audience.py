"""Which entries are not the person's own public writing, and the words for why."""

from collections.abc import Iterable

from byline.sources.columns import plain_name

NOT_PUBLIC = "not public"
UNPUBLISHED = "not published"
PAID = "for subscribers only"
REPOSTED = "reposted"
BY_OTHERS = "by other people"
DELETED = "deleted"
EMPTY = "empty"
REPEATED = "repeated"
DAMAGED = "damaged"
NOT_POSTS = "not a post"
STARTER = "written by the platform"

RETWEET = r"^RT @\w+:"
TOMBSTONES = ("[deleted]", "[removed]")

_YES = {"true", "yes", "y", "t", "1", "x", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
_NO = {"false", "no", "n", "f", "0", "falsch", "faux", "falso", "onwaar"}
# A value that is not known to be public is taken as private.
_AUDIENCES = ("visibility", "audience", "privacy")
_PUBLIC = {"public", "everyone", "unlisted", "anyone", "all"}
# These columns have other uses too, so only the values that are known to be private count.
_STATES = ("status", "poststatus", "state", "type", "subreddittype")
_HIDDEN = {
    *("draft", "autodraft", "private", "protected", "direct", "dm", "directmessage", "followers", "followersonly"),
    *("scheduled", "future", "pending", "unpublished", "hidden", "deleted", "removed", "trash", "archived"),
}
_HIDDEN_IF_YES = (
    *("private", "isprivate", "protected", "isprotected", "draft", "isdraft", "deleted", "isdeleted"),
    *("password", "postpassword", "paywalled", "ispaid"),
)
_HIDDEN_IF_NO = ("public", "ispublic", "published", "ispublished")
_REPOST_IF_YES = ("isretweet", "isrepost", "isreblog", "retweet", "repost")
_REPOST_IF_SET = ("reblog", "retweetedstatus", "retweetedstatusid", "crosspostparent")
_REPOSTS = {"retweet", "repost", "reblog", "boost"}
_MESSAGE_COLUMNS = (
    *({"from", "to"}, {"recipient"}, {"recipients"}, {"recipientid"}, {"sendername"}, {"channelurl"}),
    {"conversationid", "senderid"},
    {"participants", "messages"},
)

PRIVACY_COLUMNS = frozenset((*_AUDIENCES, *_STATES, *_HIDDEN_IF_YES, *_HIDDEN_IF_NO))
FLAG_COLUMNS = PRIVACY_COLUMNS | {*_REPOST_IF_YES, *_REPOST_IF_SET}


def is_yes(value: object) -> bool:
    return plain_name(value) in _YES


def is_no(value: object) -> bool:
    return plain_name(value) in _NO


def flagged(column: str, value: str) -> str | None:
    """Why a row is left out, if it is, for this value in the column with this plain name."""
    if not value.strip():
        return None
    word = plain_name(value.removesuffix(".0"))
    if (
        (column in _AUDIENCES and word not in _PUBLIC)
        # An archived subreddit can still be read by anyone.
        or (column in _STATES and word in _HIDDEN and (column, word) != ("subreddittype", "archived"))
        or (column in _HIDDEN_IF_YES and word not in _NO)
        or (column in _HIDDEN_IF_NO and word in _NO)
    ):
        return NOT_PUBLIC
    if (
        (column in _REPOST_IF_YES and word in _YES)
        or (column in _REPOST_IF_SET and word not in {*_NO, "", "na", "nan", "none", "null"})
        or (column in _STATES and word in _REPOSTS)
    ):
        return REPOSTED
    return None


def other_contents(header: Iterable[str]) -> str | None:
    """What a table holds, where its columns show it to be one of an export's other files."""
    names = set(map(plain_name, header))
    if any(columns <= names for columns in _MESSAGE_COLUMNS):
        return "private messages"
    if "ispubliclink" in names:
        return "drafts"
    if {"commentid", "noteid"} <= names:
        return "other people's comments"
    return "profiles" if {"fans", "follows", "desc"} <= names else None
