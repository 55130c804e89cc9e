"""Text as the models read it: one line, with no links, handles or contact details."""

import html
import unicodedata

import regex

# The look-behinds start each pattern at a word's edge, which keeps the search linear on long input.
ADDRESS = regex.compile(
    r"(?:https?://|\bwww\.)[!-~]*"
    r"|<(?:email|phone)>"
    r"|(?<![a-z0-9_.+-])[a-z0-9_.+-]++@[a-z0-9-]+(?:\.[a-z0-9-]+)+"
    r"|(?<![a-z0-9_])@\w+(?:[.@-]\w+)*",
    regex.IGNORECASE,
)
# One emoji as a reader sees it, however many code points it has.
EMOJI = regex.compile(r"(?=\p{Emoji_Presentation}|\p{Emoji}\ufe0f|[^\P{Extended_Pictographic}©®™])\X")
_IN_EVERY_ADDRESS = ("://", "www.", "<", "@")
_MARKDOWN_LINK = regex.compile(r"!?\[([^\[\]]{0,300})\]\([^()\s]{0,2000}\)")
# Without its semicolon, "&not" in "this&nothing" is no entity.
_ENTITY = regex.compile(r"&#?\w{1,10};")
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cs}\u200b\ufeff\ufffd]")
_HASH_SIGN = regex.compile(r"(?<![\w&])#(?=\p{L})")


def clean(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _MARKDOWN_LINK.sub(r"\1", _INVISIBLE.sub(" ", text))
    # Looking for an address takes most of the time, and few texts can hold one.
    if any(map(text.lower().__contains__, _IN_EVERY_ADDRESS)):
        text = ADDRESS.sub(" ", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def unhash(text: str) -> str:
    """Hashtags as plain words, which a model can then use in a sentence."""
    return _HASH_SIGN.sub("", text)


def without_emoji(text: str) -> str:
    return text if text.isascii() else " ".join(EMOJI.sub(" ", text).split())


def plain_letters(text: str) -> str:
    """Bold, script and wide letters as ordinary ones."""
    return unicodedata.normalize("NFKC", text)
