import gzip
import json
import os
import tarfile
from random import Random

import pytest
from exports import EXPORTS, as_bytes, script, tarred, tweet, write, zipped, zstd
from test_sources import SAVED_FORMS, workbook

import byline
from byline import BylineError
from byline.sources import containers

# For a longer run: BYLINE_FUZZ_ROUNDS=1000 pytest tests/test_bad_files.py
ROUNDS = int(os.environ.get("BYLINE_FUZZ_ROUNDS", 12))
MAIN_FILES = {name: next(iter(export.files.items())) for name, export in EXPORTS.items()}
MAIN_FILES |= {form: ("posts", SAVED_FORMS[form]) for form in ("csv", "json", "json lines", "parquet", "xlsx")}
MAIN_FILES |= {"zip": ("a.zip", zipped(EXPORTS["x"].files)), "tar": ("a.tar.gz", tarred(EXPORTS["mastodon"].files))}
SPLINTERS = (b"\0", b'"', b"<", b"&", b"{", b"]", b"\n", b",", b"\xff", b"null", b"9" * 30, b"\\ud800", b"<![CDATA[")


def mangled(content, random):
    start = random.randrange(len(content))
    end = start + random.choice((0, 1, 5, 50))
    middle = random.choice((b"", random.choice(SPLINTERS), random.randbytes(end - start), content[start:end] * 2))
    return content[:start] if random.random() < 0.25 else content[:start] + middle + content[end:]


@pytest.mark.parametrize("name", MAIN_FILES)
def test_a_mangled_file_gives_posts_or_one_clear_line(name, tmp_path):
    (path, content), random = MAIN_FILES[name], Random(name)
    for _ in range(ROUNDS):
        write(tmp_path, {path: mangled(as_bytes(content), random)})
        try:
            posts = byline.read(tmp_path / path)
        except BylineError as error:
            assert str(error).startswith(str(tmp_path)) or f" in {tmp_path}" in str(error)
            assert "\n" not in str(error)
        else:
            assert posts
            assert all(post.text or post.title for post in posts)


@pytest.mark.parametrize(
    "name",
    [
        "x",
        "mastodon",
        "bluesky_repository",
        "reddit_dump",
        "wordpress",
        "ghost",
        "atom",
        "instagram",
        "zip",
        "tar",
        "xlsx",
    ],
)
def test_a_download_that_was_cut_short_is_refused(name, tmp_path):
    path, content = MAIN_FILES[name]
    for share in (0.1, 0.5, 0.9):
        with pytest.raises(BylineError):
            byline.read(write(tmp_path, {path: content[: int(len(content) * share)]}) / path)


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: zipped({"data/tweets.js": data}),
        lambda data: tarred({"tweets.js": data}),
        gzip.compress,
        zstd.compress,
    ],
    ids=["zip", "tar", "gzip", "zstd"],
)
def test_a_bomb_is_refused(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "FREE_BYTES", 10**6)
    write(tmp_path, {"bomb": pack(script("tweets", "tweet", tweet(1, "Bees")).encode() + b" " * 10**7)})
    with pytest.raises(BylineError, match="limit of 500 times"):
        byline.read(tmp_path / "bomb")


def test_a_tar_is_refused_by_the_size_that_it_declares(tmp_path):
    info = tarfile.TarInfo("film.mp4")
    info.size = containers.MOST_STREAMED_BYTES + 1
    with pytest.raises(BylineError, match="limit of 20,000 MB"):
        byline.read(write(tmp_path, {"a.tar.gz": gzip.compress(info.tobuf())}) / "a.tar.gz")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "posts.csv").open("wb") as file:
        file.write(b"id,text\n" + b"1,Bees\n" * 10_000)
        file.truncate(2 * 10**9 + 1)
    with pytest.raises(BylineError, match="limit of 2,000 MB"):
        byline.read(tmp_path / "posts.csv")


def test_a_sheet_with_one_far_cell_is_refused(tmp_path):
    content = workbook(Posts=[["text"], *[[]] * 10_000, [None] * 16_000 + ["far"]])
    with pytest.raises(BylineError, match="cells"):
        byline.read(write(tmp_path, {"a.xlsx": content}) / "a.xlsx")


def test_archives_nest_three_deep_at_most(tmp_path):
    content = b"text\nBees\n"
    for _ in range(3):
        content = zipped({"inner": content})
    assert byline.read(write(tmp_path, {"three": content}) / "three") == [byline.Post("Bees")]
    with pytest.raises(BylineError, match="limit of 3 archives"):
        byline.read(write(tmp_path, {"four": zipped({"inner": content})}) / "four")


def test_a_post_nested_past_the_limit_costs_only_itself(tmp_path):
    feed = {"items": [{"content_html": "<div>" * 100_000}, {"content_text": "Bees"}]}
    assert byline.read(write(tmp_path, {"feed": json.dumps(feed)}) / "feed") == [byline.Post("Bees")]


def test_a_locked_zip_says_so(tmp_path):
    content = bytearray(zipped({"posts.csv": "text\nBees\n"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(BylineError, match="password"):
        byline.read(write(tmp_path, {"a.zip": bytes(content)}) / "a.zip")
