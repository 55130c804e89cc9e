"""The shipped models, on the real backbone."""

import json
import re
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import byline
from byline.bios.network import BioModel
from byline.evaluation.rouge import rouge
from byline.headlines.briefs import Brief
from byline.model.decoding import PlainDecoding
from byline.model.folder import ModelFolder
from byline.sources import read_profiles
from byline.text.platforms import platform_named
from byline.text.words import stems
from byline.training.splits import split_accounts, split_by_time

ROOT = Path(__file__).parent.parent
STARTERS = Path(byline.__file__).parent / "starters"


@pytest.fixture(scope="module")
def writer():
    return byline.Writer()


@pytest.fixture(scope="module")
def draft(examples):
    return (examples / "draft.md").read_text()


@pytest.fixture(scope="module")
def bios(writer, examples):
    return writer.bios(byline.read(examples / "posts.csv"), platform="x")


@pytest.fixture(scope="module")
def headlines(writer, examples, draft):
    return writer.headlines(draft, history=examples / "blog.jsonl", trends=examples / "trends.csv")


def test_the_starters_fit_their_budget():
    assert 0 < sum(path.stat().st_size for path in STARTERS.glob("*/*")) <= 32 * 10**6


def test_five_distinct_bios_on_the_subject(bios):
    assert len({bio.text for bio in bios}) == 5
    assert [bio.score for bio in bios] == sorted((bio.score for bio in bios), reverse=True)
    for bio in bios:
        assert re.search("bee|honey|hive|garden|sourdough|vegetable", bio.text.lower())
        assert bio.length == len(bio.text) <= 160
        assert bio.evidence["posts"]


def test_five_distinct_headlines_with_the_series_name_only_from_a_history(writer, draft, headlines):
    assert len({headline.text for headline in headlines}) == 5
    assert headlines[0].text.startswith("Hive Notes: ")
    assert "winter" in headlines[0].evidence["buzzwords"]
    (alone,) = writer.headlines(draft, n=1)
    assert "winter" in alone.text.lower()
    assert "Notes" not in alone.text
    assert alone.evidence == {"earlier_headlines": [], "buzzwords": []}


def test_headlines_borrow_no_subject_that_the_draft_lacks(writer, draft):
    history = ["Counting varroa in a small kitchen", "Linux for beginners"]
    found = writer.headlines(draft, history=history, trends=["Prepare now", "Prepare early", "Survive it", "Survive"])
    assert {word for each in found for word in stems(each.text)}.isdisjoint(
        stems("varroa kitchen linux prepare survive")
    )


def test_a_tight_limit_is_met_with_whole_headlines(writer, draft):
    limit = platform_named("xiaohongshu").headline
    assert not all(limit.fits(each.text) for each in writer.headlines(draft, n=8))
    tight = writer.headlines(draft, platform="xiaohongshu", n=8)
    assert len(tight) >= 5
    assert all(each.length <= 20 and not re.search(r" (a|the|for|to|your|and)$", each.text) for each in tight)


def test_nothing_that_fits_is_an_error_alone_and_empty_among_many(writer, draft, monkeypatch):
    monkeypatch.setattr("byline.suggestions.drafting.is_presentable", lambda _: False)
    monkeypatch.setattr("byline.suggestions.drafting._MOST_BEAMS", 1)
    assert writer.many_headlines([draft], n=1) == [[]]
    with pytest.raises(byline.BylineError, match="longer limit"):
        writer.headlines(draft, n=1)


def test_a_batch_changes_no_drafts_suggestions(writer, examples):
    history = examples / "blog.jsonl"
    drafts = [" ".join([post.text] * (1 + row % 3)) for row, post in enumerate(byline.read(history)[:9])]
    together = writer.many_headlines(drafts, history=history, n=3)
    assert together == [writer.headlines(draft, history=history, n=3) for draft in drafts]
    assert len({own[0].text for own in together}) == len(drafts)
    assert writer.many_headlines([]) == []


def test_8_bits_predict_much_as_32_do(writer, draft):
    def first_steps(writer):
        runtime = writer._headline_writer.runtime
        decoding = PlainDecoding(runtime, [writer._headline_writer.encode(Brief(draft, ["Hive Notes: Wax"], ["bees"]))])
        steps = [decoding.start()]
        steps += [
            decoding.advance(np.array([[token]]), np.array([[0]]))
            for token in runtime.tokens.encode("Getting Bees Ready for Winter")
        ]
        return np.concatenate([step.log_probabilities[0] for step in steps])

    fast, exact = first_steps(writer), first_steps(byline.Writer(precision="float32"))
    assert 0 < (np.exp(exact) * (exact - fast)).sum(1).mean() < 0.03


WITH_NO_NETWORK = """
import json, os, sys

def stop_at_the_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(event, arguments, file=sys.stderr, flush=True)
        os._exit(1)

sys.addaudithook(stop_at_the_network)
sys.modules["torch"] = sys.modules["transformers"] = None
import byline

writer = byline.Writer()
bios = writer.bios("posts.csv", platform="x")
headlines = writer.headlines(open("draft.md").read(), history="blog.jsonl", trends="trends.csv")
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
print(json.dumps([[each.text, each.score] for each in bios + headlines]))
"""


def test_cached_models_need_no_network_or_torch_and_give_the_same_answer(examples, bios, headlines):
    result = subprocess.run([sys.executable, "-c", WITH_NO_NETWORK], cwd=examples, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout) == [[each.text, each.score] for each in bios + headlines]


def test_bio_targets_hold_no_test_account_and_none_of_xkit(shared_data):
    profiles = pl.read_parquet(shared_data / "bios" / "*-profiles.parquet")
    splits = split_accounts([], {author: [bio] for author, bio, _ in profiles.iter_rows()})
    written = {author for path in ROOT.glob("recipes/starters/bio-targets/*.tsv") for author in read_profiles(path)}
    assert {splits[author] for author in written} == {"train", "validation"}
    assert written.isdisjoint(profiles.filter(source="xkit")["author"])


def test_bios_for_test_accounts_are_about_their_own_posts(writer, shared_data):
    posts = byline.read(shared_data / "bios" / "blogs-posts.parquet")
    splits = split_accounts([], read_profiles(shared_data / "bios" / "blogs-profiles.parquet"))
    authors = sorted(author for author, split in splits.items() if split == "test")[:4]
    used = {author: set(stems(" ".join(post.text for post in posts if post.author == author))) for author in authors}
    said = {author: set(stems(writer.bios(posts, author=author, n=1)[0].text)) for author in authors}

    def support(pairs):
        return sum(len(said[owner] & used[poster]) for owner, poster in pairs)

    assert max(permutations(authors), key=lambda others: support(zip(authors, others, strict=True))) == tuple(authors)
    assert support(zip(authors, authors, strict=True)) > support(permutations(authors, 2)) / (len(authors) - 1)


def test_headlines_for_test_posts_beat_their_first_words(writer, shared_data):
    posts = byline.read(shared_data / "headlines" / "tech_articles.parquet")
    chosen = [post for post, split in zip(posts, split_by_time(posts), strict=True) if split == "test" and post.title][
        ::60
    ]
    written = [
        writer.headlines(post.text, history=posts, author=post.author, at=post.time, n=1)[0].text for post in chosen
    ]
    leads, titles = [" ".join(post.text.split()[:12]) for post in chosen], [post.title for post in chosen]
    assert rouge(written, titles)["rougeL"] > rouge(leads, titles)["rougeL"]


def test_the_shipped_topics_are_distinct():
    topics = BioModel.load(ModelFolder(STARTERS / "bio")).topics
    assert len(topics.vocabulary) == len(ModelFolder(STARTERS / "bio").vocabulary()) > 5000
    assert topics.diversity() > 0.7
