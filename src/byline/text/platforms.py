"""Each platform's length limits, counted as the platform counts."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import regex

from byline.errors import BylineError, listing

_GRAPHEME = regex.compile(r"\X")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\p{Emoji}\ufe0f|\u20e3|\p{Extended_Pictographic}\u200d")
_LIGHT_ON_X = regex.compile(r"[\u0000-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")


def graphemes(text: str) -> int:
    return len(_GRAPHEME.findall(text))


def utf16_units(text: str) -> int:
    """For platforms whose unit is not known: never fewer than code points or graphemes."""
    return len(text.encode("utf-16-le")) // 2


def x_weight(text: str) -> int:
    """Latin letters and common punctuation weigh 1; all else, and a whole emoji however it is built, weighs 2."""
    clusters = _GRAPHEME.findall(unicodedata.normalize("NFC", text))
    return sum(2 if _EMOJI.search(each) else 2 * len(each) - len(_LIGHT_ON_X.findall(each)) for each in clusters)


def xiaohongshu_units(text: str) -> int:
    """An ASCII character is a half, and the total is rounded up."""
    return utf16_units(text) - sum(map(str.isascii, text)) // 2


@dataclass(frozen=True)
class Limit:
    most: int | None = None
    length: Callable[[str], int] = graphemes
    most_bytes: int | None = None  # In UTF-8.

    def fits(self, text: str) -> bool:
        return (self.most is None or self.length(text) <= self.most) and (
            self.most_bytes is None or len(text.encode()) <= self.most_bytes
        )


@dataclass(frozen=True)
class Platform:
    bio: Limit = Limit()
    headline: Limit = Limit()  # Where posts have no title, the limit of a whole post.


PLATFORMS = {
    "x": Platform(Limit(160, utf16_units), Limit(280, x_weight)),
    "mastodon": Platform(Limit(500), Limit(500)),
    "bluesky": Platform(Limit(256, most_bytes=2560), Limit(300, most_bytes=3000)),
    "reddit": Platform(Limit(200, utf16_units), Limit(300, utf16_units)),
    "ghost": Platform(Limit(250, len), Limit(255, len)),
    "medium": Platform(Limit(160, utf16_units), Limit(100, utf16_units)),
    "substack": Platform(Limit(250, utf16_units)),
    "linkedin": Platform(Limit(220, utf16_units)),
    "instagram": Platform(Limit(150, utf16_units), Limit(2200, utf16_units)),
    "threads": Platform(Limit(150, utf16_units), Limit(500, utf16_units)),
    "xiaohongshu": Platform(Limit(100, utf16_units), Limit(20, xiaohongshu_units)),
    "wordpress": Platform(),
    "hugo": Platform(),
    "jekyll": Platform(),
}
_OTHER_NAMES = {"twitter": "x", "rednote": "xiaohongshu"}


def platform_named(name: str | None) -> Platform:
    if name is None:
        return Platform()
    key = name.strip().casefold()
    try:
        return PLATFORMS[_OTHER_NAMES.get(key, key)]
    except KeyError:
        raise BylineError(f"There is no platform called {name!r}. Choose from: {listing(PLATFORMS)}.") from None
