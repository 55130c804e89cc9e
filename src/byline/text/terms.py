"""English terms, which are the same in the singular and the plural and differ in every other form."""

import regex

from byline.text.cleaning import plain_letters
from byline.text.memory import remembered

# A word, which may be "C++" or "Node.js", or else one mark. A hyphen inside a word parts it like a space.
_PIECE = regex.compile(
    r"\.?NET\b|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:['’&]|\.(?=js\b|\d))[\p{L}\p{N}]+)*(?:\+\+|#)?|(?!\b-\b)\S"
)
_ENDINGS = regex.compile(r"(?<=..)(?:ies|ie|y)$|(?<=.(?:ch|sh|ss|x|o))es?$|(?<=..[^sui])s$")
_IRREGULAR = {
    **{f"{start}ves": f"{start}f" for start in ("loa", "lea", "shel", "wol", "cal", "scar", "hoo")},
    **{"knives": "knife", "geese": "goose", "mice": "mouse", "cacti": "cactus", "buses": "bus", "lenses": "len"},
}


def pieces(text: str) -> list[str]:
    """The words and marks of `text`, as they are written."""
    found: list[str] = _PIECE.findall(plain_letters(text))
    return found


@remembered(100_000)
def term(piece: str) -> str:
    """What the singular and the plural have in common, which need not be a word."""
    word = piece.lower().replace("’", "'").removesuffix("'s")
    return _IRREGULAR.get(word) or _ENDINGS.sub(lambda ending: "y" * (ending[0][0] in "iy"), word)


def terms(text: str) -> tuple[str, ...]:
    return tuple(map(term, pieces(text)))


def plural(name: str) -> str:
    start, space, last = name.rpartition(" ")
    irregular = next((many for many, one in _IRREGULAR.items() if one == last), None)
    regular = regex.sub(r"(?<=[^aeiou])y$", "ie", last) + ("es" if last.endswith(("ch", "sh", "x")) else "s")
    return start + space + (irregular or regular)
