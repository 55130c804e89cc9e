"""The fixed 80/10/10 splits. They depend on the data alone, never on a seed or a setting."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from byline.posts import Post
from byline.text.words import words

Split = Literal["train", "validation", "test"]


def split_accounts(authors: Iterable[str], bios: Mapping[str, Sequence[str]]) -> dict[str, Split]:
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
    return {author: _split_of(head(author)) for author in leader}


def split_by_time(posts: Sequence[Post]) -> list[Split]:
    """Each post's split: the newest tenth is for testing, and the tenth before it for validation.

    Posts of one moment stay together, and undated posts are for training.
    """
    times = sorted(post.time for post in posts if post.time)
    if not times:
        return ["train"] * len(posts)
    validation_from, test_from = times[len(times) * 8 // 10], times[len(times) * 9 // 10]
    return [
        "train" if not post.time or post.time < validation_from else "validation" if post.time < test_from else "test"
        for post in posts
    ]


def _split_of(name: str) -> Split:
    tenth = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) % 10
    return "train" if tenth < 8 else "validation" if tenth == 8 else "test"
