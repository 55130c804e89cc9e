"""XML as exporters really write it, made safe for a parser."""

import re
from html.entities import html5

from byline.sources.members import Member

CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_ROOT = r"<((?:\w+:)?feed|rss|rdf:RDF)(?:\s[^<>]*)?>"
# A server's warnings may stand before the document, but a post that mentions a tag is no feed.
_OPENING = rf"(?s)\A\s*(?:<(?!!(?i:doctype) html|html).*?|(?:PHP )?(?:Warning|Notice|Deprecated)\b.*?)??{_ROOT}"
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_FLAW = rf"(?s)<?({CDATA})|&(#?\w{{1,32}};)?|<(?![\w/?]|!--)|\]\]>"


def root_tag(member: Member) -> str:
    """The start tag of an RSS, Atom or WordPress file, and for any other file nothing."""
    match = re.match(_OPENING, member.head)
    return member.head[match.start(1) - 1 : match.end()] if match else ""


def repaired(member: Member) -> str:
    """The root element alone, with its control characters and bare marks mended.

    No parser sees the document type, so no entity is ever declared, and a reference to one is left as text.
    """
    text = re.sub(_CONTROL, "", member.text())
    root = re.search(_ROOT, text)
    if not root or (end := text.rfind(f"</{root[1]}>")) < root.start():
        raise ValueError("it is cut short")
    return re.sub(_FLAW, _mended, text[root.start() : end]) + f"</{root[1]}>"


def _mended(flaw: re.Match[str]) -> str:
    if flaw[1]:
        return flaw[1]
    if flaw[2] and (number := re.fullmatch(r"#(?:(\d+)|[xX]([0-9a-fA-F]+));", flaw[2])):
        code = int(number[1]) if number[1] else int(number[2], 16)
        allowed = code in (9, 10, 13) or 32 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0x10000 <= code < 0x110000
        return f"&#{code};" if allowed else ""
    characters = html5.get(flaw[2] or "", flaw[0])
    return "".join(character if character.isalnum() else f"&#{ord(character)};" for character in characters)
