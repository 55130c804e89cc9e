import io
import json
import os
import socket
import subprocess
import sys
from dataclasses import asdict

import pytest
import tiny

import byline

DRAFT = "boats sail mast harbour tide morning"


@pytest.fixture
def places(tmp_path, corpora, backbones, bio_folder, headline_folder):
    files = {
        "draft": DRAFT,
        "blank": " \n",
        "link": "https://example.com",
        "thin": "text\nGood morning!\nlol\nhttps://example.com\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "empty").mkdir()
    folders = {"bio_model": bio_folder, "headline_model": headline_folder, "new": tmp_path / "new", "here": tmp_path}
    return {**corpora, **backbones, **folders, **{name: tmp_path / name for name in (*files, "empty")}}


def test_bio_json_is_what_python_returns(run, places):
    status, out, _ = run(
        "bio", places["accounts"], "--author", "user3", "--model", places["bio_model"], "-n", 2, "--json"
    )
    history = byline.read(places["accounts"], author="user3")
    suggestions = byline.Writer(places["bio_model"]).bios(history, n=2)
    assert (status, json.loads(out)) == (0, {"suggestions": [asdict(each) for each in suggestions]})
    assert suggestions[0].text.startswith("I love")
    assert suggestions[0].evidence["topic_words"]
    assert set(suggestions[0].evidence["posts"]) <= {post.text for post in history}


@pytest.mark.parametrize("options", [{"guidance": "none"}, {"guidance": "gradient"}, {"precision": "float32"}])
def test_guidance_and_precision_can_be_chosen(run, places, options):
    def first(*flags):
        _, out, _ = run(
            "bio", places["accounts"], "--author", "user3", "--model", places["bio_model"], "--json", *flags
        )
        return json.loads(out)["suggestions"][0]

    chosen = first(*(f"--{name}={value}" for name, value in options.items()))
    assert chosen["text"].startswith("I love")
    assert chosen["score"] != first()["score"]
    assert bool(chosen["evidence"]["topic_words"]) == (options != {"guidance": "none"})


def test_an_unknown_guidance_or_precision_is_refused():
    with pytest.raises(byline.BylineError, match="int8, float32"):
        byline.Writer(precision="int4")
    with pytest.raises(byline.BylineError, match="lift, gradient, none"):
        byline.Writer().bios([], guidance="exact")


@pytest.mark.parametrize("author", ["writer0", "writer1"])
def test_a_piped_draft_gets_its_authors_habit_from_before_the_date(run, places, monkeypatch, author):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DRAFT.encode())))
    context = [
        "--history",
        places["articles"],
        "--author",
        author,
        "--trends",
        places["articles"],
        "--at",
        "2025-02-01",
    ]
    status, out, _ = run("headline", "-", *context, "--model", places["headline_model"], "-n", 1, "--json")
    (best,) = json.loads(out)["suggestions"]
    assert (status, best["text"].split()[0]) == (0, tiny.habit_of(author))
    january = [post.title for post in byline.read(places["articles"], author) if post.time.month == 1]
    assert best["evidence"]["earlier_headlines"] == january[::-1]
    # The model has learned one headline for this draft, and the author has used it.
    assert best["text"] not in january and f"{tiny.habit_of(author)} about boats" in january
    assert best["text"].split()[-1] in best["evidence"]["buzzwords"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("bio {new}", "There is no file at"),
        ("bio {empty}", "no file of public posts"),
        ("bio {thin} --column text=Notes", "names no single column"),
        ("headline {draft} --dates day-first", "say how to read --history"),
        ("bio {thin}", "too thin"),
        ("bio {accounts}", "80 authors. Choose one with --author: user0 (8), user1 (8)"),
        ("bio {accounts} --author nobody", "No post is by 'nobody'"),
        ("bio {accounts} --platform myspace", "no platform called"),
        ("bio {accounts} -n 0", "Ask for 1 to 20"),
        ("bio {accounts} --model {new}", "no model folder"),
        ("bio {accounts} --model {here}", "not a Byline model"),
        ("bio {accounts} --model {headline_model}", "not a bio model"),
        ("headline {blank}", "draft is empty"),
        ("headline {link}", "draft is empty"),
        ("headline {new}", "There is no file at"),
        ("headline {draft} --history {articles}", "6 authors"),
        ("headline {draft} --author ann", "Give --history"),
        ("headline {draft} --at someday", "not a date"),
        ("headline {draft} --focus boats --avoid boat", "which --avoid rules out"),
        ("train bio {accounts} -o {new}", "needs --profiles"),
        ("train bio {articles} --profiles {profiles} -o {new}", "0 with a bio"),
        ("train headline {accounts} -o {new}", "both a title and a text"),
        ("train headline {articles} -o {new} --preset huge", "Choose from: default, paper"),
        ("train headline {articles} -o {new} --without prompt", "Choose from: style"),
        ("train headline {articles} -o {new} --set minutes=1", "no headline setting called"),
        ("train headline {articles} -o {new} --set epochs=few", "epochs cannot be 'few'"),
        ("train headline {articles} -o {new} --minutes 0", "more than 0"),
        ("train headline {articles} -o {new} --backbone {sentences}", "is a bert model"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(run, places, command, message):
    status, out, err = run(*(word.format(**places) for word in command.split()))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not places["new"].exists()


def test_mistakes_are_reported_without_importing_torch(places):
    script = "import sys; sys.modules['torch'] = None; from byline.cli.main import main; main()"
    for arguments, status in ((["--help"], 0), (["bio", places["thin"]], 2), (["headline", places["blank"]], 2)):
        assert subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True).returncode == status


def test_no_network_and_no_cached_backbone(places, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-m", "byline", "headline", places["draft"]]
        result = subprocess.run(command, capture_output=True, text=True, env=os.environ | hub)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), result.stderr
    assert "facebook/bart-base is not on this machine" in result.stderr
