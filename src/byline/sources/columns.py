"""The usual names of a table's columns."""

import re
from collections.abc import Iterable, Mapping, Sequence

from byline.errors import BylineError, listing

# For each field, its names from the most to the least certain.
Names = Mapping[str, Sequence[str]]

_NOT_A_LETTER = re.compile(r"[\W_]+")
_AUTHOR = "author authorname username screenname handle user account creator writer nickname authorid userid"


def names_of(**fields: str) -> Names:
    return {field: names.split() for field, names in fields.items()}


POST_COLUMNS = names_of(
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
PROFILE_COLUMNS = names_of(author=_AUTHOR, bio="bio biography description about profile")


def plain_name(name: object) -> str:
    """One name for "Created At", "created_at" and "createdAt"."""
    return _NOT_A_LETTER.sub("", str(name)).casefold()


def count_known(header: Iterable[object], names: Names) -> int:
    present = set(map(plain_name, header))
    return sum(not present.isdisjoint(aliases) for aliases in names.values())


def with_chosen(names: Names, chosen: Mapping[str, str]) -> Names:
    """The usual names and those that the user gave, by which a header is found."""
    return {**names, **{field: [plain_name(name), *names[field]] for field, name in chosen.items() if name}}


def place_of(column: str, header: Sequence[str]) -> int | None:
    """Where the column that the user named or numbered is."""
    for same in (lambda name: name == column, lambda name: plain_name(name) == plain_name(column)):
        if len(places := [place for place, name in enumerate(header) if same(name)]) == 1:
            return places[0]
    return int(column) - 1 if column.isdecimal() and 1 <= int(column) <= len(header) else None


def places_of_fields(
    header: Sequence[str], names: Names, chosen: Mapping[str, str], label: str
) -> dict[str, list[int]]:
    """For each field, the places of its columns, the most certain first."""
    settled: dict[str, list[int]] = {field: [] for field, column in chosen.items() if not column}
    settled |= {
        field: [place] for field, column in chosen.items() if column and (place := place_of(column, header)) is not None
    }
    taken = {place for places in settled.values() for place in places}
    plain = [None if place in taken else plain_name(name) for place, name in enumerate(header)]
    for field, aliases in names.items():
        if field not in settled:
            for alias in aliases:
                if len(same := [str(place + 1) for place, name in enumerate(plain) if name == alias]) > 1:
                    raise BylineError(
                        f"{label} has {len(same)} columns called {alias} (numbers {listing(same)}). "
                        f"Choose one, as in --column {field}={same[0]}, or remove the others."
                    )
            settled[field] = [plain.index(alias) for alias in aliases if alias in plain]
    return settled
