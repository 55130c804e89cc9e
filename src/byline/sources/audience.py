"""Which rows of a table are not the person's own public writing."""

import regex

from byline.sources.columns import plain_name
from byline.sources.tables import Row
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
_RETWEET = regex.compile(r"RT @\w+:")

FLAG_COLUMNS = frozenset((*_AUDIENCES, *_STATES, *_HIDDEN_IF_YES, *_HIDDEN_IF_NO, *_REPOST_IF_YES))


def is_flag(value: object) -> bool:
    return plain_name(value) in _YES | _NO


def reason_to_leave_out(row: Row, text: str) -> str | None:
    flags = {name: plain_name(value) for name in FLAG_COLUMNS.intersection(row) if (value := text_of(row[name]))}
    if (
        any(flags.get(name, "public") not in _PUBLIC for name in _AUDIENCES)
        or any(flags.get(name) in _HIDDEN for name in _STATES)
        or any(flags.get(name, "no") not in _NO for name in _HIDDEN_IF_YES)
        or any(flags.get(name) in _NO for name in _HIDDEN_IF_NO)
    ):
        return "not public"
    if (
        _RETWEET.match(text)
        or any(flags.get(name) in _YES for name in _REPOST_IF_YES)
        or flags.get("type") in ("retweet", "repost", "reblog", "boost")
    ):
        return "reposted"
    return "deleted" if text in ("[deleted]", "[removed]") else None
