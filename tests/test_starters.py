"""The shipped models, on the real backbone."""

import json
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl
import pytest

import byline
from byline.headlines.briefs import Brief
from byline.model.decoding import PlainDecoding
from byline.sources import read_profiles
from byline.text.platforms import platform_named
from byline.text.rouge import rouge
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
    assert 0 < sum(path.stat().st_size for path in STARTERS.rglob("*.*")) <= 32 * 10**6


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
    assert headlines[0].evidence["buzzwords"]
    assert headlines[0].evidence["habits"] == ["series: Hive Notes:", "title case"]
    (alone,) = writer.headlines(draft, n=1)
    assert "winter" in alone.text.lower()
    assert "Notes" not in alone.text
    assert alone.evidence == {"earlier_headlines": [], "buzzwords": [], "habits": [], "method": ["model"]}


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
    monkeypatch.setattr("byline.suggestions.editing.is_presentable", lambda *_: False)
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


def test_bio_targets_hold_no_test_account(shared_data):
    profiles = pl.read_parquet(shared_data / "bios" / "*-profiles.parquet")
    splits = split_accounts([], {author: [bio] for author, bio, _ in profiles.iter_rows()})
    written = {author for path in ROOT.glob("recipes/starters/bio-targets/*.tsv") for author in read_profiles(path)}
    written |= set(pl.read_csv(ROOT / "recipes/starters/ratings.tsv", separator="\t", quote_char=None)["author"])
    splits |= split_accounts(written - set(splits), {})
    assert {splits[author] for author in written} == {"train", "validation"}


def test_bios_for_test_accounts_are_about_their_own_posts(writer, shared_data):
    posts = byline.read(shared_data / "bios" / "blogs-posts.parquet")
    splits = split_accounts([], read_profiles(shared_data / "bios" / "blogs-profiles.parquet"))
    said = {}
    for author in sorted(author for author, split in splits.items() if split == "test")[:12]:
        with suppress(byline.BylineError):
            said[author] = set(stems(writer.bios(posts, author=author, n=1)[0].evidence["interests"][0]))
    used = {author: Counter(stems(" ".join(post.text for post in posts if post.author == author))) for author in said}

    def support(pairs):
        return fmean(sum(used[poster][word] for word in said[owner]) for owner, poster in pairs)

    assert len(said) >= 9
    assert support(zip(said, said, strict=True)) > 3 * support(permutations(said, 2))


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


POTTER = [
    "Pulled six mugs from the kiln and the celadon glaze crawled on all of them.",
    "Trimming bowls on the wheel tonight, clay everywhere.",
    "Bisque firing done, so tomorrow is glaze day.",
    "Centring two kilos of stoneware is still a wrestling match.",
    "Parkrun in the rain, and a 5k best by nine seconds.",
    "Easy eight miles before work. New running shoes are a dream.",
    "Tempo run along the canal, legs like jelly.",
    "My daughter Imogen lost a tooth at bedtime.",
    "Imogen, my daughter, starts school on Monday and I am not ready.",
    "School run with the kids, and Imogen forgot her shoes.",
    "Insulin pump alarm again at 3am. Diabetes never sleeps.",
    "Blood sugar all over the place, clinic on Friday about my diabetes.",
    "New glucose sensor in, and my insulin doses are down.",
    "Evensong at church was lovely, and the prayers were just right.",
    "Sunday sermon at church on forgiveness. Call me on 0113 496 0000.",
]


def all_text(suggestions):
    return " ".join(each.text for each in suggestions).lower()


def test_bios_name_the_interests_behind_the_posts_and_nothing_private(writer):
    found = writer.bios(POTTER)
    assert len(found) == 5
    assert re.search("potter|pots|ceramics", found[0].text.lower()) and "run" in found[0].text.lower()
    assert not re.search(r"imogen|school|daughter|insulin|diabet|sugar|church|pray|\d", all_text(found))
    assert any("kiln" in post or "wheel" in post for post in found[0].evidence["posts"])


def test_a_focus_is_in_every_bio_even_if_private(writer):
    found = writer.bios(POTTER, focus="living with diabetes")
    assert len(found) == 5 and all("living with diabetes" in each.text.lower() for each in found)
    assert not re.search("church|love", all_text(found))


def test_an_avoided_interest_takes_its_words_with_it(writer):
    text = all_text(writer.bios(POTTER, avoid=["pottery"]))
    assert "run" in text and not re.search(r"\bpot|ceramic|glaz|clay|kiln|raku", text)


@pytest.mark.parametrize(
    "posts",
    [
        POTTER[7:],
        [
            "Good morning, all!",
            "So tired after this long week.",
            "Happy birthday to my old friend Sam!",
            "Thanks everyone for the kind words.",
            "Rain again, what miserable weather.",
            "Agreed, exactly right.",
        ],
    ],
)
def test_a_history_with_no_interest_to_name_gets_a_message(writer, posts):
    with pytest.raises(byline.BylineError, match=r"too thin.*--focus"):
        writer.bios(posts)


def test_an_author_who_writes_in_lower_case_gets_bios_in_it(writer):
    assert all(each.text.islower() for each in writer.bios([post.lower() for post in POTTER], n=3))


def test_headlines_take_a_focus_and_leave_out_what_is_avoided(writer, draft):
    found = writer.headlines(draft, focus="mouse guard", avoid="winter")
    assert "mouse guard" in found[0].text.lower()
    assert "winter" not in all_text(found)


def test_an_author_who_always_asks_gets_a_question_and_never_an_old_headline(writer, draft):
    (plain,) = writer.headlines(draft, n=1)
    history = ["Why do colonies swarm?", "Is my queen laying?", "When should I harvest?"]
    assert writer.headlines(draft, history=history)[0].text.endswith("?")
    assert plain.text.lower() not in [each.text.lower() for each in writer.headlines(draft, history=[plain.text])]


def test_explain_shows_the_evidence(run, examples, bios):
    status, out, _ = run("bio", examples / "posts.csv", "--platform", "x", "--explain")
    assert status == 0
    assert out.startswith(f"1. {bios[0].text}\n   Interests: {', '.join(bios[0].evidence['interests'])}\n")
    assert f"     - {bios[0].evidence['posts'][0][:60]}" in out
