import csv
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

import polars as pl
import pytest
from exports import EXPORTS, WHEN, write, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

import byline
from byline import Post
from byline.cli.merge import import_posts
from byline.training import dataset as training

SUFFIXES = ("parquet", "jsonl", "csv")
AWKWARD = st.lists(
    st.sampled_from(
        [
            "=",
            "+",
            "-",
            "@",
            "＝",
            "'",
            '"',
            ",",
            ";",
            "\t",
            "\r",
            "\n",
            " ",
            "\ufeff",
            "null",
            "007",
            "é",
            "🐝",
            "text",
        ]
    )
    | st.text(max_size=3),
    max_size=5,
).map("".join)
ROWS = st.fixed_dictionaries(
    {
        **dict.fromkeys(("id", "author", "title", "text", "community"), st.none() | AWKWARD),
        "time": st.none() | st.datetimes(datetime(1970, 1, 1), datetime(2100, 1, 1)),
        "likes": st.none() | st.integers(-9, 10**12),
    }
)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_import_merges_exports_and_drops_repeats(run, tmp_path, suffix):
    sources = [write(tmp_path / name, export.files) for name, export in EXPORTS.items()]
    again = write(tmp_path, {"x.zip": zipped(EXPORTS["x"].files)}) / "x.zip"
    status, out, err = run("import", *sources, again, "-o", tmp_path / f"all.{suffix}")
    expected = [post for source in sources for post in byline.read(source)]
    assert (status, out, byline.read(tmp_path / f"all.{suffix}")) == (0, "", expected)
    assert "x.zip (X archive): read 4 posts, and left out" in err
    assert "Repeats dropped: 4." in err


def test_what_counts_as_a_repeat(run, tmp_path):
    kept = [
        Post("Morning!", id="1", author="ann", time="2026-01-01T08:00:30"),
        Post("Morning!", id="1", author="bob", time="2026-01-01T08:00:30"),
        Post("Morning!", id="2", author="ann", time="2026-01-02"),
        Post("Rain", id="1234567890123456789", author="ann", time=WHEN),
    ]
    other = Post("Evening!", id="1", author="ann", time=kept[0].time)
    repeats = [
        replace(kept[0], time="2026-01-01T08:00", likes=4),
        replace(kept[1], time=None),
        replace(kept[3], text="Rain, edited"),
    ]
    files = {
        name: json.dumps(list(map(asdict, posts)), default=str)
        for name, posts in (("a", kept), ("b", [*repeats, other]))
    }
    write(tmp_path, files)
    run("import", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "out.csv")
    assert byline.read(tmp_path / "out.csv") == [replace(kept[0], likes=4), *kept[1:], other]


def test_import_can_pick_an_author_and_rename_them(run, tmp_path):
    write(tmp_path, {"a.csv": "Who,Notes,Date\nann,Bees,01/02/2026\nbob,Cars,\n"})
    options = [
        "--column",
        "text=Notes",
        "--column",
        "author=Who",
        "--dates",
        "day-first",
        "--author",
        "ann",
        "--as",
        "me",
    ]
    run("import", tmp_path / "a.csv", *options, "-o", tmp_path / "out.jsonl")
    assert byline.read(tmp_path / "out.jsonl") == [Post("Bees", author="me", time="2026-02-01")]


@settings(max_examples=40)
@given(st.lists(ROWS, max_size=6))
def test_any_posts_come_back_the_same_and_no_cell_is_a_formula(rows):
    with tempfile.TemporaryDirectory() as folder:
        source, *outputs = (Path(folder, name) for name in ("in.parquet", *(f"out.{suffix}" for suffix in SUFFIXES)))
        # Each row gets an author of its own, so that none is a repeat.
        rows = [row | {"author": f"{row['author']}{number}"} for number, row in enumerate(rows)]
        pl.DataFrame([{"text": "=1+1"}, *rows], infer_schema_length=None).write_parquet(source)
        for output in outputs:
            import_posts([source], output)
            assert byline.read(output) == byline.read(source)
        with outputs[-1].open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.DictReader(file) for name, cell in row.items() if name != "likes"]
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in cells)


STORED = {
    "csv": '\ufeff"id","author","time","title","text","likes","community"\n'
    '"7","\'@ann","2026-01-31T09:30:00.500Z",,"\'\'=two\nlines",,\n',
    "jsonl": '{"id":"7","author":"@ann","time":"2026-01-31T09:30:00.500Z","title":null,"text":"\'=two\\nlines",'
    '"likes":null,"community":null}\n',
}


@pytest.mark.parametrize("suffix", STORED)
def test_the_stored_format_does_not_change(run, tmp_path, suffix):
    old = write(tmp_path, {f"old.{suffix}": STORED[suffix]}) / f"old.{suffix}"
    assert byline.read(old) == [Post("'=two\nlines", id="7", author="@ann", time="2026-01-31T09:30:00.5")]
    assert run("import", old, "-o", old)[0] == 0
    assert old.read_bytes() == STORED[suffix].encode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("good.csv bad.json -o old.csv", "not valid JSON"),
        ("good.csv -o good.csv", "would be lost"),
        ("good.csv -o old.xlsx", ".parquet, .jsonl, .csv"),
        ("good.csv -o old.csv --column text", "as in --column text=Notes"),
        ("good.csv -o old.csv --column colour=text", "The fields are"),
        ("good.csv -o good.csv/posts.csv", "cannot be written"),
    ],
)
def test_a_failed_import_changes_nothing(run, tmp_path, monkeypatch, arguments, message):
    files = {"good.csv": "text,notes\nBees,mine\n", "bad.json": '[{"text": ', "old.csv": "text\nOld\n"}
    monkeypatch.chdir(write(tmp_path, files))
    status, _, err = run("import", *arguments.split())
    assert (status, err.count("\n"), message in err) == (2, 1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_full_disk_leaves_the_old_table(run, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    files = {"new.csv": "text\nNew\n", "old.csv": "text\nOld\n"}
    monkeypatch.chdir(write(tmp_path, files))
    monkeypatch.setattr(os, "fsync", fail)
    assert run("import", "new.csv", "-o", "old.csv")[0] == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    "command",
    ["bio a.csv", "headline draft --history a.csv", "headline draft --trends a.csv", "train headline a.csv -o m"],
)
def test_every_command_takes_the_options_that_settle_a_source(run, tmp_path, monkeypatch, caplog, command):
    given = []
    monkeypatch.chdir(write(tmp_path, {"a.csv": "Notes,Date\nBees,01/02/2026\n", "draft": "Bees"}))
    monkeypatch.setattr(byline.Writer, "bios", lambda _, history, **options: given.extend(history) or [])
    monkeypatch.setattr(
        byline.Writer, "headlines", lambda *_, history, trends, **options: given.extend(history or trends) or []
    )
    monkeypatch.setattr(training, "headline_examples", lambda corpora, *_: given.extend(*corpora) or sys.exit(0))
    status, _, _ = run(*command.split(), "--column", "text=Notes", "--dates", "month-first")
    assert (status, given) == (0, [Post("Bees", time="2026-01-02")])
    assert "a.csv: read 1 post, and left out none." in caplog.text


def test_a_parser_is_imported_only_when_its_format_is_met(examples):
    script = f"""
import sys
import byline.cli.main
assert "polars" not in sys.modules
byline.read({str(examples / "posts.csv")!r})
byline.sources.drafts.read_draft({str(examples / "draft.md")!r})
print(sorted(sys.modules.keys() & "lxml feedparser libipld fastexcel yaml ftfy ijson markdown_it dateutil".split()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
