"""HTML and Markdown as plain text, with an empty line between paragraphs."""

import re
from collections.abc import Collection
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Element = Any  # Of lxml, which is imported only when there is markup.

_BLOCKS = frozenset(
    "address article aside blockquote caption center dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 "  # noqa: SIM905
    "header hr li main ol p pre section summary table tr ul".split()
)
_UNSEEN = frozenset(
    "head title script style template noscript iframe object video audio svg button select textarea rt".split()  # noqa: SIM905
)
# Buttons, sign-up boxes and other people's embedded posts, by the classes that the platforms give them.
_NOT_OWN = frozenset(
    """button-wrapper captioned-button-wrap subscribe-widget subscription-widget subscription-widget-wrap
    subscription-widget-wrap-editor tweet twitter-embed instagram github-gist embedded-post-wrap digest-post-embed
    embedded-publication-wrap twitter-tweet instagram-media bluesky-embed tiktok-embed wp-block-embed wp-block-buttons
    kg-bookmark-card kg-embed-card kg-button-card kg-signup-card graf--mixtapeEmbed quote-inline""".split()  # noqa: SIM905
)
_MOST_OPEN = 1000
_MARKDOWN = r"(?m)[*_`<>\[\\|~#]|&#?\w+;|^[ \t]*(?:[-+=]|\d+[.)])"
_TEMPLATE_CODE = (
    r"(?s)\{%-?\s*(highlight|comment|capture)\b.*?(?:\{%-?\s*end\1\s*-?%\}|\Z)"
    r"|\{\{[<%]\s*highlight\b.*?(?:\{\{[<%]\s*/highlight\s*[>%]\}\}|\Z)"
    r"|\{\{(?:[^{}]|\{[^{}]*+\})*+\}\}|\{%[^{}]*%\}|\{:[^{}\n]*\}|\{#[\w-]+\}"
)


def parse_html(html: str) -> Element:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # Without a start tag, the parser makes nothing of an empty text.
    page = etree.fromstring(b"<html>" + html.encode(errors="ignore"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise RecursionError("HTML is nested too deeply")
    return page


def html_text(html: str, *, keep_lines: bool = False) -> str:
    """With `keep_lines`, a line break in the HTML is one in the text too."""
    return element_text(parse_html(html), keep_lines=keep_lines)


def element_text(top: Element, without: Collection[str] = (), *, keep_lines: bool = False) -> str:
    """`without` holds further tags and classes to drop."""
    from lxml import etree

    parts: list[str] = []
    preformatted = int(keep_lines)

    def add(text: str | None) -> None:
        if text:
            parts.append(text if preformatted else text.replace("\n", " "))

    walk = etree.iterwalk(top, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        parts.append("\n\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")
        if tag == "pre":
            preformatted += 1 if event == "start" else -1
        if event == "end":
            add(None if element is top else element.tail)
        elif _is_dropped(element, without):
            walk.skip_subtree()
        elif tag == "br":
            parts.append("\n")
        else:
            add(element.text)
    return _paragraphs("".join(parts))


def _is_dropped(element: Element, without: Collection[str]) -> bool:
    classes = element.get("class", "").split()
    return (
        element.tag in _UNSEEN or not _NOT_OWN.isdisjoint(classes) or any(n in without for n in (element.tag, *classes))
    )


def _paragraphs(text: str) -> str:
    lines = "\n".join(line.strip() for line in re.sub(r"[ \t\r\f]+", " ", text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def markdown_text(markdown: str, *, html: bool = True) -> str:
    """Fenced code is dropped. Without `html`, what looks like a tag is the writer's text."""
    if not re.search(_MARKDOWN, markdown):
        return _paragraphs(markdown)
    # The parser's work on each character grows with the brackets that are open around it.
    if max(accumulate(1 if mark == "[" else -1 for mark in re.findall(r"[\[\]]", markdown)), default=0) > _MOST_OPEN:
        raise RecursionError("Markdown is nested too deeply")
    return element_text(parse_html(_renderer(html).render(markdown)), {"pre"})


@cache
def _renderer(html: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Many people indent a paragraph, which must not vanish as code.
    options = {"html": html, "breaks": True, "maxNesting": 40}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("code")


def without_template_code(text: str) -> str:
    """Drops Hugo's shortcodes and Jekyll's Liquid tags."""
    return re.sub(_TEMPLATE_CODE, "", text) if "{" in text else text


def unescaped(text: str) -> str:
    """X and Reddit escape these three marks and nothing else, so any other entity is the writer's own."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
