"""Which rows of a table are not the person's own public writing."""

import regex

from byline.sources.columns import Row, plain_name
from byline.sources.values import text_of

_YES = {"true", "yes", "y", "t", "1", "x", "wahr", "vrai"}
_NO = {"false", "no", "n", "f", "0", "falsch", "faux"}
# A value that is not known to be public is taken as private.
_AUDIENCES = ("visibility", "audience", "privacy")
_PUBLIC = {"public", "everyone", "unlisted", "anyone", "all"}
# These columns have other uses too, so only the values that are known to be private count.
_STATES = ("status", "poststatus", "state", "type")
_HIDDEN = {
    *("draft", "autodraft", "private", "protected", "direct", "dm", "directmessage", "followers", "followersonly"),
    *("scheduled", "future", "pending", "unpublished", "hidden", "deleted", "removed", "trash", "archived"),
}
_HIDDEN_IF_YES = ("private", "isprivate", "protected", "isprotected", "draft", "isdraft", "deleted", "isdeleted")
_HIDDEN_IF_NO = ("public", "ispublic", "published", "ispublished")
_REPOST_IF_YES = ("isretweet", "isrepost", "isreblog", "retweet", "repost")
_REPOSTS = {"retweet", "repost", "reblog", "boost"}
_RETWEET = regex.compile(r"RT @\w+:")

_FLAG_COLUMNS = frozenset((*_AUDIENCES, *_STATES, *_HIDDEN_IF_YES, *_HIDDEN_IF_NO, *_REPOST_IF_YES))


def is_flag(value: object) -> bool:
    word = str(value).strip().casefold()
    return word in _YES or word in _NO


def reason_to_leave_out(row: Row, text: str) -> str | None:
    for name in sorted(_FLAG_COLUMNS.intersection(row)):
        if (value := text_of(row[name])) and (reason := _flagged(name, plain_name(value))):
            return reason
    if _RETWEET.match(text):
        return "reposted"
    return "deleted" if text in ("[deleted]", "[removed]") else None


def _flagged(column: str, value: str) -> str | None:
    if (
        (column in _AUDIENCES and value not in _PUBLIC)
        or (column in _STATES and value in _HIDDEN)
        or (column in _HIDDEN_IF_YES and value not in _NO)
        or (column in _HIDDEN_IF_NO and value in _NO)
    ):
        return "not public"
    if (column in _REPOST_IF_YES and value in _YES) or (column in _STATES and value in _REPOSTS):
        return "reposted"
    return None
