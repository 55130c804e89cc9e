"""A draft's body as plain text, from a file or from standard input."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from byline.sources import front_matter
from byline.sources.damage import damage_reported
from byline.sources.files import read_file, read_stream, to_text
from byline.sources.markup import element_text, markdown_text, parse_html, without_template_code
from byline.sources.titles import first_line, without_repeated_title, word_count

MOST_BYTES = 5 * 10**6
# Far more than any model reads. Parsing the rest of a huge Markdown file would only cost time.
_MOST_MARKDOWN = 200_000
_MOST_TITLE_WORDS = 14
_PAGE = (
    r"(?is)\A\s*(?:<!--.*?-->\s*)?<(?:!doctype|\?xml|html|head|body|meta|title|article|main|section|header|h[1-3]|p)\b"
)
_HEADING = r"\A\s*+(?:<!--(?s:.*?)-->\s*|!\[.*\)\s*\n)*+(?:(#{1,6})[ \t]+(.*)|(.+)\n(=+|-{3,})[ \t]*$)"
_FURNITURE = ("nav", "aside", "footer", "form", "pre", "figcaption", "graf--title", "graf--subtitle")


def read_draft(location: str) -> str:
    """Front matter, markup and the title are left out: the model would only copy the title that is there."""
    name = "The draft" if location == "-" else location
    if location == "-":
        content = read_stream(sys.stdin.buffer, name, MOST_BYTES)
    else:
        content = read_file(Path(location).expanduser(), MOST_BYTES)
    with damage_reported(name, "draft"):
        language, source, body = front_matter.split(to_text(content, name))
        title = None
        with suppress(ValueError):
            title = front_matter.settings(language, source).get("title")
        title, text = title_and_text(
            title if isinstance(title, str) else None, body, Path(location).suffix, _MOST_MARKDOWN
        )
        return without_repeated_title(title, text) if title else _without_bare_title(text)


def title_and_text(title: str | None, body: str, suffix: str, most: int | None = None) -> tuple[str | None, str]:
    """Of a Markdown or HTML body. `title` is that of the front matter, and otherwise a leading heading is the title."""
    body = without_template_code(body)
    if suffix.lower() in (".html", ".htm") or (suffix.lower() not in (".md", ".markdown") and re.match(_PAGE, body)):
        heading, text = _of_page(body, bool(title))
        return title or heading, text
    match = re.match(_HEADING, body, re.MULTILINE)
    # Under a title, a lesser heading only opens the first section.
    if match and (not title or match[1] == "#" or (match[4] or "").startswith("=")):
        title, body = title or markdown_text((match[2] or match[3] or "").rstrip("# ")), body[match.end() :]
    body = re.sub(r"(?is)\A\s*<h1\b.*?</h1>", "", body)
    return title, markdown_text(body[:most])


def _of_page(html: str, has_title: bool) -> tuple[str | None, str]:
    page = parse_html(html)
    parts = (page.xpath(path) for path in ("//*[@data-field='body']", "//article", "//main", "."))
    main = max(next(filter(None, parts)), key=lambda part: len(element_text(part)))
    opening = main.xpath("(.//text()[normalize-space() and ancestor::body])[1]/ancestor::*[self::h2 or self::h3]")
    headings = main.xpath(".//h1") or page.xpath("//h1") or ([] if has_title else opening)
    title = element_text(headings[0]) if headings else page.findtext(".//title")
    for element in headings[:1] + main.xpath("./header | ./body/header | .//header[.//h1]"):
        element.clear(keep_tail=True)
    return title, element_text(main, _FURNITURE)


def _without_bare_title(text: str) -> str:
    """In plain text, a title is a short first line that stands apart and is no statement."""
    line, end = first_line(text)
    rest = text[end:]
    is_short = word_count(line) <= _MOST_TITLE_WORDS and len(line) < min(120, len(rest))
    return (
        rest
        if is_short and text.startswith(line + "\n\n") and not re.search(r"[.,:;…。，：][\"'”’)]?$", line)
        else text
    )
