import csv
import io
import json
import sys
import zipfile

import exports
import pytest
from exports import EXPORTS, as_bytes, script, table, tarred, tweet, write, zipped

import byline
from byline import BylineError, Post
from byline.sources import documents
from byline.sources.formats import FORMATS

PACKINGS = {
    "zip": zipped,
    "tar.gz": tarred,
    "zipped again on a Mac": lambda files: zipped(
        {f"My export/{name}": data for name, data in files.items()} | {f"__MACOSX/._{name}": b"\0" for name in files}
    ),
    "zipped with backslashes": lambda files: zipped({name.replace("/", "\\"): data for name, data in files.items()}),
    "zip in a zip": lambda files: zipped({"export.zip": zipped(files)}),
}
RESAVINGS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows line ends": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n"),
}


def ordered(posts):
    return sorted(posts, key=repr)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_unpacked_export_gives_its_public_posts_and_counts_the_rest(name, tmp_path, caplog):
    caplog.set_level("INFO")
    files, posts, left_out = EXPORTS[name]
    assert ordered(byline.read(write(tmp_path, files))) == ordered(posts)
    counted = caplog.text.partition(f"read {len(posts)} post{'s' * (len(posts) > 1)}, and left out ")[2].partition(".")[
        0
    ]
    assert sorted(counted.split(", ")) == sorted(left_out.split(", "))


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("name", EXPORTS)
def test_a_packed_export_gives_the_same_posts(name, packing, tmp_path):
    write(tmp_path, {"download": PACKINGS[packing](EXPORTS[name].files)})
    assert ordered(byline.read(tmp_path / "download")) == ordered(EXPORTS[name].posts)


@pytest.mark.parametrize("resaving", RESAVINGS)
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_that_was_saved_again_gives_the_same_posts(name, resaving, tmp_path):
    files = {
        path: RESAVINGS[resaving](data) if isinstance(data, str) else data for path, data in EXPORTS[name].files.items()
    }
    assert ordered(byline.read(write(tmp_path, files))) == ordered(EXPORTS[name].posts)


@pytest.mark.parametrize("name", EXPORTS)
def test_a_main_file_is_recognised_under_any_name(name, tmp_path, caplog):
    caplog.set_level("INFO")
    write(tmp_path, {"download": next(iter(EXPORTS[name].files.values()))})
    assert byline.read(tmp_path / "download")[0].title == EXPORTS[name].posts[0].title
    assert any(f"download ({form.name})" in caplog.text for form in FORMATS)


@pytest.mark.parametrize("name", EXPORTS)
def test_no_file_of_an_export_gives_a_secret_when_it_is_named_alone(name, tmp_path):
    # A positions table, a theme's post and a built feed hold nothing private, and are read if they are asked for.
    for path in EXPORTS[name].files.keys() - {"Positions.csv", "posts/1.opens.csv", "about.md", "public/index.xml"}:
        if not path.startswith("themes/"):
            try:
                outcome = repr(byline.read(write(tmp_path, EXPORTS[name].files) / path))
            except BylineError:
                outcome = ""
            assert "secret" not in outcome, path


def test_an_archives_other_members_are_not_opened(tmp_path, monkeypatch):
    opened, original = set(), zipfile.ZipFile.open
    archives = {f"{name}.zip": zipped(EXPORTS[name].files) for name in ("x", "linkedin", "substack", "reddit_request")}
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda self, info: opened.add(info.filename) or original(self, info))
    byline.read(write(tmp_path, archives))
    x_files = {
        f"data/{name}.js" for name in ("tweets", "tweets-part1", "note-tweet", "account", "twitter-circle-tweet")
    }
    assert opened == x_files | {"Shares_1.csv", "posts.csv", "posts/1.a.html", "comments_1.csv"}


def test_exports_side_by_side_are_all_read(tmp_path):
    for name, export in EXPORTS.items():
        write(tmp_path / name, export.files)
    assert ordered(byline.read(tmp_path)) == ordered(post for export in EXPORTS.values() for post in export.posts)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"Profile.csv": "Headline\nsecret\n", "messages.csv": "CONTENT\nsecret\n"}, "only with the larger archive"),
        ({"your_instagram_activity/media/posts_1.html": "<p>Bees</p>"}, "in JSON, not in HTML"),
        (exports.instagram("True").files, "3 of a private account"),
        (exports.instagram("Wahr", "Privates Konto").files, "3 of a private account"),
        (
            exports.x().files
            | {"data/protected-history.js": script("protected_history", "protectedHistory", {"action": "Protect"})},
            "7 not public",
        ),
        ({"_chat.txt": "[31/01/2026, 09:30:00] Bob: secret\n"}, "no text column"),
        ({"photo.jpg": b"\xff"}, "no file of public posts"),
    ],
)
def test_where_nothing_is_left_it_says_why(tmp_path, files, message):
    with pytest.raises(BylineError, match=message):
        byline.read(write(tmp_path, {"export.zip": zipped(files)}) / "export.zip")


def test_an_unmarked_circle_costs_its_months(tmp_path, caplog):
    caplog.set_level("INFO")
    days = ("Sun Jul 31", 2022), ("Mon Aug 01", 2022), ("Thu Nov 30", 2023), ("Fri Dec 01", 2023)
    tweets = (tweet(key, day, f"{day} 12:00:00 +0000 {year}") for key, (day, year) in enumerate(days))
    circle = script("twitter_circle", "twitterCircle", {"id": "1"})
    write(tmp_path, {"data/tweets.js": script("tweets", "tweet", *tweets), "data/twitter-circle.js": circle})
    assert [post.text for post in byline.read(tmp_path)] == ["Sun Jul 31", "Fri Dec 01"]
    assert "2 from August 2022 to November 2023" in caplog.text


def test_the_classic_x_archive(tmp_path):
    own = {"id_str": "1", "text": "Bees", "created_at": "2013-01-02 09:30:00 +0000", "user": {"screen_name": "ann"}}
    content = "Grailbird.data.tweets_2013_01 = \n" + json.dumps(
        [own, own | {"text": "secret", "retweeted_status": own}]
    )
    write(tmp_path, {"data/js/tweets/2013_01.js": content})
    assert byline.read(tmp_path) == [Post("Bees", id="1", author="ann", time="2013-01-02T09:30")]


@pytest.mark.parametrize("streamed_from", [0, 10**7])
def test_a_flaw_in_one_post_costs_at_most_that_post(tmp_path, monkeypatch, streamed_from):
    monkeypatch.setattr(documents, "_STREAMED_FROM", streamed_from)
    flawed = (tweet(2, ["no text"]), None, tweet(3, "No date", "soon", favorite_count=None), tweet(4, "A\ttab"))
    content = script("tweets", "tweet", tweet(1, "Whole"), *flawed).replace("\\t", "\t")
    posts = byline.read(write(tmp_path, {"tweets.js": content + ";"}))
    assert [(post.text, bool(post.time), post.likes) for post in posts] == [
        ("Whole", True, 3),
        ("No date", False, None),
        ("A\ttab", True, 3),
    ]


def test_half_an_emoji_is_dropped(tmp_path):
    assert (
        byline.read(write(tmp_path, {"tweets.js": script("tweets", "tweet", tweet(1, "Cut \ud83d"))}))[0].text == "Cut"
    )


def test_an_export_that_went_through_a_spreadsheet(tmp_path):
    rows = list(csv.reader(io.StringIO(EXPORTS["linkedin"].files["Shares_1.csv"].replace("𝗕𝗼𝗹𝗱", "Bold"), newline="")))
    misread = table(["Shares"], [name.upper() for name in rows[0]], *rows[1:], delimiter=";").encode().decode("cp1252")
    write(tmp_path, {"Shares (1).csv": misread.replace("2026-01-31 09:30:00", "31/01/2026 09:30")})
    assert byline.read(tmp_path) == EXPORTS["linkedin"].posts


@pytest.mark.parametrize("name", ["wordpress", "atom"])
def test_no_xml_entity_is_resolved(name, tmp_path):
    write(tmp_path, {"local": "secret"})
    (document,) = EXPORTS[name].files.values()
    declarations = f'<!DOCTYPE r [<!ENTITY a SYSTEM "{(tmp_path / "local").as_uri()}"><!ENTITY b "secret">]>'
    body = document.replace('\n<?xml version="1.0"?>', "").replace("<title>", "<title>&a; &b; ")
    write(tmp_path, {"export": declarations + body})
    assert byline.read(tmp_path / "export")[0].title == f"&a; &b; {EXPORTS[name].posts[0].title}"


def test_an_address_in_a_file_is_never_fetched(tmp_path):
    connections, watching = [], [True]
    sys.addaudithook(
        lambda event, arguments: connections.append(event) if watching and event.startswith("socket.") else None
    )
    files = {"list.txt": "https://example.com/feed.xml", "feed.xml": as_bytes(EXPORTS["rss"].files["feed.xml"])}
    try:
        posts = [post for name in files for post in byline.read(write(tmp_path, files) / name)]
    finally:
        watching.clear()
    assert (posts, connections) == ([Post(files["list.txt"]), *EXPORTS["rss"].posts], [])


def test_the_sample_exports(shared_data):
    samples = shared_data.parent / "formats" / "samples"
    without_starters = {"wordpress/wordpress-com-2025.xml": 1, "ghost/legacy-003.json": 1}
    with (samples / "EXPECTED.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows
    for row in rows:
        path, count = row["path"], without_starters.get(row["path"], int(row["own_public_posts"]))
        if not count:
            with pytest.raises(BylineError, match=r"no (public )?posts"):
                byline.read(samples / path)
            continue
        posts = byline.read(samples / path)
        text = " ".join(word for post in posts for word in f"{post.title or ''} {post.text}".split())
        assert len(posts) == count, path
        assert all(phrase in text for phrase in row["must_appear"].split("|")), path
        assert not any(phrase in text for phrase in row["must_not_appear"].split("|")), path


@pytest.mark.parametrize("opening", ["// saved today", 'd": "the first line lost its start"}'])
def test_json_lines_with_a_broken_first_line_keep_their_format(tmp_path, opening):
    files, posts, _ = exports.xiaohongshu()
    write(tmp_path, {"notes.jsonl": f"{opening}\n{next(iter(files.values()))}"})
    assert byline.read(tmp_path / "notes.jsonl") == posts
