"""The splits, 80/10/10 by default. They depend on the data and the shares alone, never on a seed."""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, get_args

from byline.posts import Post
from byline.text.words import words

Split = Literal["train", "validation", "test"]
Shares = tuple[float, float]  # Of the validation split and of the test split.
_TENTHS = (0.1, 0.1)
_STEPS = 10_000


def split_accounts(
    authors: Iterable[str], bios: Mapping[str, Sequence[str]], shares: Shares = _TENTHS
) -> dict[str, Split]:
    """Each account's split, by a hash of its name. Accounts that share a bio follow the first name among them."""
    leader = {author: author for author in (*authors, *bios)}

    def head(author: str) -> str:
        while leader[author] != author:
            author = leader[author]
        return author

    sharing: dict[str, list[str]] = defaultdict(list)
    for author, own_bios in bios.items():
        for bio in own_bios:
            sharing[" ".join(words(bio)) or bio].append(author)
    for group in sharing.values():
        heads = set(map(head, group))
        leader.update(dict.fromkeys(heads, min(heads)))
    return {author: _split_of(head(author), shares) for author in leader}


def split_by_time(posts: Sequence[Post], shares: Shares = _TENTHS) -> list[Split]:
    """Each post's split: the newest are for testing, and those before them for validation.

    Posts of one moment stay together, and undated posts are for training.
    """
    times = sorted(post.time for post in posts if post.time)
    if not times:
        return ["train"] * len(posts)
    starts = [times[len(times) * start // _STEPS] for start in _starts(shares) if start < _STEPS]
    return [get_args(Split)[bisect_right(starts, post.time) if post.time else 0] for post in posts]


def _split_of(name: str, shares: Shares) -> Split:
    rest, tenth = divmod(int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]), 10)
    place = tenth * (_STEPS // 10) + rest % (_STEPS // 10)
    split: Split = get_args(Split)[bisect_right(_starts(shares), place)]
    return split


def _starts(shares: Shares) -> list[int]:
    """Where validation and testing begin, out of `_STEPS`."""
    return [round(_STEPS * (1 - sum(shares))), round(_STEPS * (1 - shares[1]))]
