"""The manual's examples work, and its links lead somewhere."""

import json
import re
import shlex
import shutil
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest
from typer.main import get_command

from byline.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
# A line with brackets is a synopsis.
COMMANDS = sorted(
    {line for text in PAGES.values() for line in re.findall(r"(?m)^(?:\w+=\S+ )?byline ([^[\n]+)$", text)}
)
# These train a full-size model, need what another example made, or never return. Their arguments are only parsed.
NOT_RUN = re.compile(r"^(train|evaluate|review|serve) |--(model|llm|ray) ")


@pytest.mark.parametrize("page", sorted(page for page, text in PAGES.items() if "```python" in text))
def test_the_python_examples_run(page, server, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (code,) = re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL)
    exec(code.replace("http://127.0.0.1:8000", server), {})
    assert re.search(r"beekeeping|Hive Notes|lead \d", capsys.readouterr().out)


@pytest.fixture
def their_files(tmp_path, monkeypatch, examples):
    """The files that the examples name, made from the fictional beekeeper's."""
    monkeypatch.chdir(tmp_path)
    posts, blog = pl.read_csv(examples / "posts.csv"), pl.read_ndjson(examples / "blog.jsonl")
    pl.concat([posts, blog], how="diagonal").with_columns(author=pl.lit("ada")).write_parquet("posts.parquet")
    Path("profiles.csv").write_text("author,bio\nada,Beekeeper with two hives and an allotment in the valley.\n")
    shutil.copy(examples / "draft.md", "draft.md")
    Path("my-blog").mkdir()
    for _, time, title, text in blog.iter_rows():
        Path(f"my-blog/{time}.md").write_text(f"---\ntitle: {json.dumps(title)}\ndate: {time}\n---\n{text}\n")
    tweets = [{"tweet": {"id_str": str(place), "full_text": text}} for place, text in enumerate(posts["text"])]
    with ZipFile("twitter-archive.zip", "w") as archive:
        archive.writestr("data/tweets.js", f"window.YTD.tweets.part0 = {json.dumps(tweets)}")
    note = {"type": "Note", "content": posts["text"][0], "to": ["https://www.w3.org/ns/activitystreams#Public"]}
    outbox = {"type": "OrderedCollection", "orderedItems": [{"type": "Create", "object": note}]}
    Path("outbox.json").write_text(json.dumps({"@context": "https://www.w3.org/ns/activitystreams"} | outbox))


@pytest.mark.parametrize("line", COMMANDS)
def test_the_commands_work(line, run, their_files):
    arguments = shlex.split(line, comments=True)
    command, rest = get_command(app), arguments
    while hasattr(command, "commands"):
        command, rest = command.commands[rest[0]], rest[1:]
    assert command.make_context("byline", rest.copy()).params
    if not NOT_RUN.search(line):
        status, _, notes = run(*arguments)
        assert status == 0, notes


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), name
        if heading:
            titles = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert heading in {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}, name
