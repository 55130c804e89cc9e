"""WordPress exports (WXR)."""

import re
from collections.abc import Iterator

from byline.sources.audience import DAMAGED, NOT_POSTS, NOT_PUBLIC, PAID, STARTER, UNPUBLISHED
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.feed_xml import CDATA, repaired, root_tag
from byline.sources.markup import Element, html_text
from byline.sources.members import Member

_STARTERS = (
    r"Welcome to [^\n]{1,80}\. This is your first post\.|Welcome to WordPress! This is a sample post"
    r"|This is your very first post\. Click"
)
_PAYWALL = r"<!-- wp:(?:jetpack/paywall|premium-content/)"
_WITH_CONTENT = "caption|wp_caption|embed|code|sourcecode|audio|video"
_SHORTCODE = (
    rf"(?s)\[({_WITH_CONTENT})\b[^\[\]]*+\](?:(?:(?!\[\1\b).){{0,5000}}?\[/\1\])?"
    r"|\[(?:gallery|playlist|youtube|vimeo|tweet|gist|soundcloud|wpvideo|contact-form)\b[^\[\]]*\]"
    # Any other needs a mark that an aside such as [sic] lacks.
    r"|\[/[\w-]+\]|\[[a-z][\w-]*\s+[\w-]+=[^\[\]]*\]|\[[a-z]+_[\w-]+\s*/?\]"
)


def _recognises(member: Member) -> bool:
    return bool(root_tag(member)) and member.shows(r"xmlns:\w+\s*=\s*[\"']https?://wordpress\.org/export/|<wp:\w+>")


def _read(member: Member) -> Iterator[Outcome]:
    """Each item is parsed alone, so that a flaw in one does not cost the others."""
    document = repaired(member)
    root = document[: document.index(">") + 1]
    people = list(each(_elements(document, "wp:author"), lambda source: _person(_parsed(root, source))))
    names = {person.id: person.author for person in people if isinstance(person, Entry)}
    return each(_elements(document, "item"), lambda source: _entry(_parsed(root, source), names))


def _elements(document: str, tag: str) -> Iterator[str]:
    """The source of each such element, without visitors' comments."""
    pieces: list[str] = []
    start = None
    for match in re.finditer(rf"(?s){CDATA}|<(/?)({tag}|wp:comment)(?:\s[^<>]*)?>", document):
        if match[2] == tag and not match[1]:
            if pieces or start is not None:
                yield ""  # The one before was never closed.
            pieces, start = [], match.start()
        elif match[2] == tag and start is not None:
            yield "".join(pieces) + document[start : match.end()]
            pieces, start = [], None
        elif match[2] and not match[1] and start is not None:
            pieces, start = [*pieces, document[start : match.start()]], None
        elif match[2] and match[1] and pieces:
            start = match.end()


def _parsed(root: str, source: str) -> Element:
    from lxml import etree

    # Recovery is only for undeclared prefixes, which lose nothing. After any graver error the item is not trusted.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, recover=True)
    tree = etree.fromstring(f"{root}{source}</rss>".encode(errors="ignore"), parser)
    if parser.error_log.filter_from_fatals():
        raise ValueError("not well-formed")
    return tree[0]


def _fields(element: Element) -> dict[str, str]:
    """By local name, since the namespace's address varies. Only the excerpt shares one, with the body."""
    children = (child for child in element if isinstance(child.tag, str) and "excerpt" not in child.tag)
    return {re.split("[}:]", child.tag)[-1]: "".join(child.itertext()).strip() for child in children}


def _person(element: Element) -> Entry:
    fields = _fields(element)
    return Entry(None, id=fields["author_login"], author=fields.get("author_display_name"))


def _entry(item: Element, names: dict[str, str]) -> Outcome:
    fields = _fields(item)
    body = fields.get("encoded", "")
    # A section that was never closed has swallowed the next item, which may be a private one.
    if "</content:encoded>" in body or len(item.findall("{*}status")) > 1:
        return DAMAGED
    if fields["post_type"] != "post":
        return NOT_POSTS
    if fields.get("post_password") or fields["status"] == "private":
        return NOT_PUBLIC
    if fields["status"] != "publish":
        return UNPUBLISHED
    settings = {meta.get("meta_key"): meta.get("meta_value") for meta in map(_fields, item.iterfind("{*}postmeta"))}
    if settings.get("_jetpack_newsletter_access") not in (None, "", "everybody") or re.search(_PAYWALL, body):
        return PAID
    # Before blocks, WordPress made paragraphs of blank lines.
    text = html_text(re.sub(_SHORTCODE, "", body), keep_lines="<!-- wp:" not in body)
    if re.match(_STARTERS, text):
        return STARTER
    times = (fields.get(name) or "0000" for name in ("post_date_gmt", "post_date", "pubDate"))
    login = fields.get("creator", "")
    # A login may be an e-mail address, which must not end up in a table that gets shared.
    author = (names.get(login) or login).partition("@")[0] if "@" in login else login
    time = next((time for time in times if not time.startswith("0000")), None)
    return Entry(text, html_text(fields.get("title", "")), time, author, id=fields.get("post_id"))


FORMAT = Format("WordPress export", _recognises, _read)
