import copy
import io
import json
import pickle
from datetime import UTC, datetime

import polars as pl
import pytest
import xlsxwriter
from exports import table, write
from hypothesis import given
from hypothesis import strategies as st

import byline
from byline import BylineError, Post
from byline.sources import json_tables, posts_table, tables
from byline.sources.times import times_of
from byline.sources.values import count_of, texts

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


def parquet(records):
    content = io.BytesIO()
    pl.DataFrame(records).with_columns(pl.col("time").str.to_datetime(time_zone="UTC")).write_parquet(content)
    return content.getvalue()


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def times(*spelled, **options):
    return times_of(texts(spelled), "", **options).to_list()


@pytest.fixture(params=["carefully", "quickly"])
def read(request, tmp_path, monkeypatch):
    """Reads some content both as a small file and as a large one is read."""
    if request.param == "quickly":
        monkeypatch.setattr(tables, "QUICK_FROM", 0)
        monkeypatch.setattr(json_tables, "QUICK_FROM", 0)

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
    "old mac line ends": table(HEADER, *ROWS).replace("\r\n", "\r"),
    "separator line": "sep=;\n" + table(HEADER, *ROWS, delimiter=";"),
    "json with a last comma": json.dumps(RECORDS)[:-1] + ",]",
    "json lines with keys in two spellings": json.dumps(RECORDS[0])
    + "\n"
    + json.dumps(RECORDS[1]).replace("text", "Text"),
    "xlsx": workbook(
        Notes=[["Description"], ["My posts"]],
        Posts=[
            ["All posts"],
            [],
            HEADER,
            [*ROWS[0][:2], datetime(2026, 1, 31, 9, 30), *ROWS[0][3:5], 1204],
            [],
            ROWS[1],
        ],
        Drafts=[HEADER, ["9", "ann", "", "", "Unfinished", ""]],
    ),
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
    assert "read 1 post, and left out" in caplog.text


@pytest.mark.parametrize(
    "spelled",
    [
        *("2026-01-31 09:30:00 UTC", "2026-01-31T10:30:00+01:00", "Sat Jan 31 09:30:00 +0000 2026", "31/01/2026 09:30"),
        *("31.01.2026 09:30", "January 31, 2026 9:30 am", "Sat Jan 31 2026 11:30:00 GMT+0200 (EET)", "20260131093000"),
        *("1/31/26 9:30 AM", "31 Jan 2026 04:30 EST", "2026/01/31 09:30", 1769851800, "1769851800000", 46053.395833333),
    ],
)
def test_times(spelled):
    assert times(spelled, None, "n/a") == [datetime(2026, 1, 31, 9, 30, tzinfo=UTC), None, None]


def test_one_date_settles_the_order_of_day_and_month():
    assert [time.month for time in times("01/02/2026", "13/02/2026")] == [2, 2]
    assert [time.month for time in times("01/02/2026", "02/13/2026")] == [1, 2]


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
        ("text,Text\na,b\n", "2 columns called text.*--column text=1"),
        ("text,likes\na,1,2,3\n", "not a whole table"),
        ('text,likes\n"never closed,1\nb,2\n', "not a whole table"),
        ('{"text": "a"}\n{"text": ', "not valid JSON.*line 2"),
        ("[1, 2]", "not a table"),
        ("[" * 100_000, "nested past the limit"),
        ('{"text": "a"}\n{"text": "b", "x": ' + "[" * 100_000 + "]" * 100_000 + "}\n", "nested past the limit"),
        ("id,text,likes\n1,a,1\n2,b,2\n3,c,3\n4,cut sho", "cut short"),
        ("from,to,content\nann,bob,hello\n", "private messages"),
        ("<!DOCTYPE html><p>Bees</p>", "web page"),
        (parquet(RECORDS)[:-20], "not a whole table"),
        (b"PK\x03\x04", "archive"),
        (bytes(range(256)) * 8, "not a text file"),
        ("text,date\na,01/02/2026\n", "day and the month.*--dates day-first"),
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


def test_options_settle_what_is_ambiguous(read):
    dated = "text,date\nBees,01/02/2026\n"
    assert [read(dated, dates=order)[0].time.month for order in ("day-first", "month-first")] == [2, 1]
    assert read("Notes,When\nBees,2026-01-31\n", columns={"text": "notes", "time": "When"}) == [
        Post("Bees", time="2026-01-31")
    ]
    assert read("text,text\nBees,Wasps\n", columns={"text": "2"}) == [Post("Wasps")]
    assert read("text,date\nBees,soon\n", columns={"time": ""}) == [Post("Bees")]
    with pytest.raises(BylineError, match=r"text=Nots names no single column.*text, Notes"):
        read("text,Notes\na,b\n", columns={"text": "Nots"})


def test_a_day_and_a_clock_in_two_columns_make_one_time(read):
    assert read("Date,Time,Text\n2026-01-31,09:30,Bees\n") == [Post("Bees", time="2026-01-31T09:30")]


@pytest.mark.parametrize(
    "content",
    [
        "id,text,visibility\n1,a,public\n2,too,many,public\n3,c,public\n",
        'id,text,visibility\n1,"a",public\n2,"secret, never closed,private\n3,"c",public\n',
        '{"text": "a"}\n{"text": "secret", "visib\n{"text": "c"}\n',
    ],
)
def test_a_damaged_row_costs_only_itself(read, caplog, content):
    caplog.set_level("INFO")
    assert [post.text for post in read(content)] == ["a", "c"]
    assert "left out 1 damaged" in caplog.text


def test_a_row_that_stops_short_of_its_visibility_is_not_read(read):
    assert read("text,visibility\na,public\nsecret\nc,public\n") == [Post("a"), Post("c")]


def test_one_bad_date_or_count_is_unknown_and_the_post_stays(read):
    assert read("text,date,likes\na,2026-01-31,0\nb,########,\n") == [Post("a", time="2026-01-31", likes=0), Post("b")]


def test_one_stray_byte_does_not_garble_the_other_posts(read):
    text = "I sold the last jars of the summer to the café by the bridge whose owner calls them “liquid gold” 🐝"
    content = f"id,text\n1,{text}\n" + "2,Fed the bees before the rain came\n" * 20
    assert read(content.encode() + b"3,caf\xe9\n")[0].text == text


def test_a_private_mark_on_one_late_row_is_seen(read):
    rows = [{"text": f"Post number {number}", "user": {"id": 1, "name": "ann"}} for number in range(2000)]
    expected = [Post(row["text"], author="ann") for row in rows]
    rows.append({"text": "secret", "isPrivate": True})
    assert read("\n".join(map(json.dumps, rows))) == read(json.dumps(rows, indent=1)) == expected


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Damp kills more", "Damp kills more bees than cold.", (None, "Damp kills more bees than cold.")),
        ("Damp kil…", "Damp kills more bees.", (None, "Damp kills more bees.")),
        ("Hello", "hello!", (None, "hello!")),
        ("今天收了蜂蜜", "今天收了蜂蜜，很甜", (None, "今天收了蜂蜜，很甜")),
        ("Winter Care", "# Winter care\n\nTilt the hive.", ("Winter Care", "Tilt the hive.")),
        ("Winter Care", "Winter Care\n===\n**Winter Care**\nTilt the hive.", ("Winter Care", "Tilt the hive.")),
        ("Sourdough", "Sourdough takes patience.", ("Sourdough", "Sourdough takes patience.")),
    ],
)
def test_no_title_is_a_copy_of_its_bodys_opening(read, title, text, expected):
    assert [(post.title, post.text) for post in read(table(["title", "text"], [title, text]))] == [expected]


@pytest.mark.parametrize(
    "lines",
    [
        ["Fed the bees, again", "Hello, world", "Rain, rain"],
        ["[update] the queen is back", "{sigh} more rain", '"Quoted" and never "closed'],
        ["A first post about bees.", "Content", "More on the text, the title and the date of it."],
    ],
)
def test_a_text_file_has_a_post_on_each_line(read, lines):
    assert read("\r\n\r\n".join(lines).encode("utf-16")) == list(map(Post, lines))


def test_a_folder_of_tables(tmp_path):
    files = {
        "a.csv": "text\nOne\n",
        "author=ann/b.jsonl": '{"body": "Two"}',
        "messages.csv": "text\nsecret\n",
        "people.csv": "name,colour\nann,red\n",
        "README.txt": "These are my posts.",
    }
    write(tmp_path, files)
    assert byline.read(tmp_path) == [Post("One"), Post("Two", author="ann")]


def test_a_long_table_behaves_as_a_list(read, monkeypatch):
    monkeypatch.setattr(posts_table, "_BLOCK", 4)
    content = "text\n" + "".join(f"RT @bob: no\n{number}\n" for number in range(10))
    posts, expected = read(content), [Post(str(number)) for number in range(10)]
    assert (len(posts), posts[5], posts[-1], posts[7:2:-2]) == (10, expected[5], expected[-1], expected[7:2:-2])
    assert list(posts) == copy.copy(posts) == pickle.loads(pickle.dumps(posts)) == expected
    assert expected == posts
    assert posts + expected == expected + posts == expected * 2
    posts.append(Post("more"))
    assert (len(posts), posts[-1]) == (11, Post("more"))
    with pytest.raises(IndexError):
        read(content)[10]


@given(
    st.lists(
        st.datetimes(datetime(1990, 1, 1), datetime(2040, 1, 1)).map(lambda time: time.replace(microsecond=0)),
        min_size=1,
    ),
    st.sampled_from(
        ["%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p", "%d.%m.%Y, %H:%M:%S", "%d %b %Y %H:%M:%S", "%Y-%m-%d %H:%M:%S+00"]
    ),
)
def test_any_times_survive_their_spelling(moments, pattern):
    order = "month-first" if pattern.startswith("%m") else "day-first"
    assert times(*(time.strftime(pattern) for time in moments), order=order) == [
        time.replace(tzinfo=UTC) for time in moments
    ]
