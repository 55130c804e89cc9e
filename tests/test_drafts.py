import pytest

from byline import BylineError
from byline.sources.drafts import MOST_BYTES, read_draft

BODY = "Damp kills more bees than cold.\n\nSo I tilt the café’s hives."
FORMS = {
    "text": BODY,
    "text under a title": f"Winter Care\n\n{BODY}",
    "yaml": f"---\r\ntitle: Old\r\n---\r\n# Old\r\n\r\n{BODY}".encode("utf-16"),
    "toml": f'+++\ntitle = "Old one."\n+++\nOld one.\n\n{BODY}',
    "json": f'{{\n  "title": "Old"\n}}\n{BODY}',
    "broken front matter": f"---\ntitle: Old: Older\n---\n{BODY}",
    "underlined title": f"Winter care.\n======\n{BODY}",
    "markdown": "![cover](a.png)\n\n## Old\n\n    Damp **kills** more [bees](https://example.com) than cold.\n\n"
    "```\ncode\n```\n<!-- note -->\n\n> So I {{< aside >}}tilt the caf&eacute;’s _hives_.",
    "page": """<!DOCTYPE html><html><head><title>Old | My site</title><style>p {}</style></head><body><nav>Home</nav>
        <article><header><h1>Old</h1><p>By Ann</p></header><p>Damp kills more
        <b>bee</b>s than cold.</p><script>x()</script><p>So I tilt the caf&eacute;’s hives.</p></article>
        <footer>Contact</footer></body></html>""",
    "fragment": "<h2>Old.</h2><p>Damp kills more bees than cold.</p><p>So I tilt the café’s hives.</p>",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "draft").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_draft(str(tmp_path / "draft"))

    return read


@pytest.mark.parametrize("form", FORMS)
def test_a_draft_loses_its_front_matter_markup_and_title(read, form):
    assert read(FORMS[form]) == BODY


@pytest.mark.parametrize(
    "text",
    [
        "#bees are out, and 1 < 2",
        "A short line\nthat runs on for a good while after it.",
        "Two words",
        "今天天气很好我们一起去公园看花晚上在家吃火锅然后早早睡觉明天还要去看蜜蜂！\n\n" + "蜂蜜很甜。" * 20,
    ],
)
def test_plain_text_stays_whole(read, text):
    assert read(text) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("I’m feeding the bees.", "cp1252"),
        ("今天收了蜂蜜～～", "utf-8"),
        ("🐝 " * 12 + "50,000 bees (40,000 workers) moved in", "utf-8"),
        ("今天天气很好，我们一起去公园看花，晚上在家吃火锅。", "gb18030"),
    ],
)
def test_a_short_draft_is_decoded_rightly(read, text, encoding):
    assert read(text.encode(encoding)) == text


def test_a_draft_past_the_limit_is_refused(read):
    with pytest.raises(BylineError, match="limit of 5 MB"):
        read(bytes(MOST_BYTES + 1))
