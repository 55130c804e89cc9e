import csv
import io
import json
from datetime import UTC, datetime

import polars as pl
import pytest

import byline
from byline import BylineError, Post
from byline.sources import drafts
from byline.sources.values import count_of, times_of

HEADER = ["id", "author", "time", "title", "text", "likes"]
ROWS = [
    [
        "007",
        "ann",
        "2026-01-31T09:30:00Z",
        "Café; or, tea",
        'She said "hi" – twice.\nThen we left for the crêperie.',
        "1204",
    ],
    ["8", "ann", "2026-02-01T00:00:00Z", "", "A naïve plan, and it’s working", ""],
]
POSTS = [
    Post(
        ROWS[0][4], id="007", author="ann", time=datetime(2026, 1, 31, 9, 30, tzinfo=UTC), title=ROWS[0][3], likes=1204
    ),
    Post(ROWS[1][4], id="8", author="ann", time=datetime(2026, 2, 1, tzinfo=UTC)),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def parquet(records):
    content = io.BytesIO()
    pl.DataFrame(records).with_columns(pl.col("time").str.to_datetime(time_zone="UTC")).write_parquet(content)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "posts").write_bytes(content if isinstance(content, bytes) else content.encode())
        return byline.read(tmp_path / "posts", **options)

    return read


SAVED_FORMS = {
    "csv": table(HEADER, *ROWS),
    "semicolons": table(HEADER, *ROWS, delimiter=";"),
    "excel unicode text": table(HEADER, *ROWS, delimiter="\t").encode("utf-16"),
    "byte order mark": table(HEADER, *ROWS).encode("utf-8-sig"),
    "windows-1252": table(HEADER, *ROWS).encode("cp1252"),
    "title and empty rows": table(["Content"], [], HEADER, [], ROWS[0], [""] * 6, ROWS[1], []),
    "joined files": table(HEADER, ROWS[0], HEADER, ROWS[1]),
    "other names": table(["ID", "User Name", "createdAt", "Headline", " Body ", "score"], *ROWS),
    "json": json.dumps(RECORDS, indent=2),
    "wrapped json": json.dumps({"version": 1, "posts": RECORDS}),
    "json lines": "\r\n\r\n".join(map(json.dumps, RECORDS)) + "\r\n",
    "parquet": parquet(RECORDS),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_table_as_people_save_it_gives_the_same_posts(read, form):
    assert read(SAVED_FORMS[form]) == POSTS


def test_only_text_or_a_title_is_needed(read):
    assert read("text\nBees\n") == read('{"text": "Bees"}') == read('["Bees"]') == [Post("Bees")]
    assert read("headline\nBees\n") == [Post("", title="Bees")]


@pytest.mark.parametrize(
    ("column", "public", "hidden"),
    [
        ("visibility", "Public", "direct"),
        ("audience", "everyone", "only_paid"),
        ("status", "publish", "Draft"),
        ("is_private", False, True),
        ("published", True, False),
        ("is_retweet", "no", "yes"),
    ],
)
def test_private_posts_and_reposts_are_never_read(read, caplog, column, public, hidden):
    caplog.set_level("INFO")
    rows = [{"text": "open", column: public}, {"text": "secret", column: hidden}, {"text": "RT @bob: his words"}]
    assert read(json.dumps(rows)) == [Post("open")]
    assert "read 1 posts, and left out" in caplog.text


@pytest.mark.parametrize(
    "spelled",
    [
        *("2026-01-31 09:30:00 UTC", "2026-01-31T10:30:00+01:00", "Sat Jan 31 09:30:00 +0000 2026", "31/01/2026 09:30"),
        *("1/31/26 9:30 AM", "31 Jan 2026 04:30 EST", "2026/01/31 09:30", 1769851800, "1769851800000", 46053.395833333),
    ],
)
def test_times(spelled):
    assert times_of([spelled, None, "n/a"], "") == [datetime(2026, 1, 31, 9, 30, tzinfo=UTC), None, None]


def test_one_date_settles_the_order_of_day_and_month():
    assert [time.month for time in times_of(["01/02/2026", "13/02/2026"], "")] == [2, 2]
    assert [time.month for time in times_of(["01/02/2026", "02/13/2026"], "")] == [1, 2]


def test_a_published_flag_does_not_hide_the_date(read):
    assert read("text,published,date\nBees,true,2026-01-31\n") == [Post("Bees", time="2026-01-31")]


def test_likes():
    spelled = [
        "1,204",
        "1.204",
        "1 204",
        1204.0,
        "1204.0",
        "1.204E+03",
        "1.2k",
        "1,2K",
        "1.2万",
        "10+",
        "0",
        "many",
        float("nan"),
    ]
    assert list(map(count_of, spelled)) == [1204] * 6 + [1200, 1200, 12000, 10, 0, None, None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("text,likes\n", "is empty"),
        ("name,colour\nann,red\n", "no text column .it has: name, colour"),
        ("text,Text\na,b\n", "2 columns called text"),
        ("text,likes\na,1,2,3\n", "not a whole table"),
        ('text,likes\n"never closed,1\nb,2\n', "not a whole table"),
        ('{"text": "a"}\n{"text": ', "not valid JSON.*line 2"),
        ("[1, 2]", "not a table"),
        ("[" * 100_000, "not valid JSON"),
        (parquet(RECORDS)[:-20], "not a whole table"),
        (b"PK\x03\x04", "archive"),
        (bytes(range(256)) * 8, "not a text file"),
        ("text,date\na,01/02/2026\n", "day and the month"),
        ("text,date\na,March 3\n", "'March 3'.*not a whole date"),
        ("text,visibility\na,private\n", "no public posts .left out: 1 not public"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(BylineError, match=message):
        read(content)


def test_one_author(read):
    content = "author,text\nAnn,a\nbob,b\n,c\n"
    assert read(content, author="@ann") == [Post("a", author="Ann")]
    with pytest.raises(BylineError, match=r"No post is by 'cy'.*Ann \(1\), bob \(1\)"):
        read(content, author="cy")


def test_a_draft_loses_its_front_matter_and_title(tmp_path):
    (tmp_path / "draft.md").write_bytes("---\r\ntitle: Old\r\n---\r\n# Old\r\n\r\nThe café body.".encode("utf-16"))
    assert drafts.read_draft(str(tmp_path / "draft.md")).strip() == "The café body."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("I’m feeding the bees.", "cp1252"),
        ("今天收了蜂蜜～～", "utf-8"),
        ("今天天气很好，我们一起去公园看花，晚上在家吃火锅。", "gb18030"),
    ],
)
def test_a_short_draft_is_decoded_rightly(tmp_path, text, encoding):
    (tmp_path / "draft").write_bytes(text.encode(encoding))
    assert drafts.read_draft(str(tmp_path / "draft")) == text


def test_a_draft_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "draft").open("wb") as file:
        file.truncate(drafts.MOST_BYTES + 1)
    with pytest.raises(BylineError, match="limit of 5 MB"):
        drafts.read_draft(str(tmp_path / "draft"))
