"""Medium exports."""

from collections.abc import Iterator

from byline.sources.audience import DAMAGED, UNPUBLISHED
from byline.sources.export import Entry, Format, Outcome, each
from byline.sources.markup import Element, element_text, parse_html
from byline.sources.members import Member
from byline.sources.titles import letters, opens_with

_NOT_BODY = ("graf--title", "graf--subtitle", "graf--kicker", "figcaption")


def _recognises(member: Member) -> bool:
    return member.shows(r"\A\s*<") and member.shows(r"<section\b[^<>]*data-field=[\"']?body")


def _read(member: Member) -> Iterator[Outcome]:
    return iter([UNPUBLISHED]) if member.name.lower().startswith("draft_") else each([member], _entry)


def _first(page: Element, tag: str, name: str) -> Element:
    return next((element for element in page.iter(tag) if name in element.get("class", "").split()), None)


def _entry(member: Member) -> Outcome:
    source = member.text()
    page = parse_html(source)
    published = _first(page, "time", "dt-published")
    if published is None:
        return UNPUBLISHED if "</article>" in source.lower() else DAMAGED
    (body,) = page.xpath("//*[@data-field='body']")
    heading, author = _first(page, "h1", "p-name"), _first(page, "a", "p-author")
    title = "" if heading is None else element_text(heading)
    repeats = {letters(title), *(letters(element_text(part)) for part in page.xpath("//*[@data-field='subtitle']"))}
    blocks = [block for block in body.iter("h1", "h2", "h3", "h4", "p") if element_text(block)]
    # A response has no title, so Medium takes the words of its first, plain paragraph.
    is_response = bool(blocks) and not _stands_out(blocks[0]) and opens_with(title, element_text(blocks[0]))
    for block in blocks[:-1]:
        if not _stands_out(block) or letters(element_text(block)) not in repeats:
            break
        block.clear(keep_tail=True)
    return Entry(
        element_text(body, _NOT_BODY),
        None if is_response else title,
        published.get("datetime") or element_text(published),
        None if author is None else element_text(author),
        id=member.name.removesuffix(".html"),
    )


def _stands_out(block: Element) -> bool:
    return block.tag != "p" or not block.xpath(".//text()[normalize-space() and not(ancestor::strong or ancestor::em)]")


FORMAT = Format(
    "Medium export",
    _recognises,
    _read,
    # Substack has a posts/ folder too, whose names open with a number and a dot.
    posts_at=r"posts/(?!\d+\.)[^/]+\.html",
    signs=r"profile/(?:profile|about)\.html|(?:claps|highlights|bookmarks)/[^/]+\.html",
    if_missing="Give the zip that has stories in posts/.",
)
