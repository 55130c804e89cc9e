import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from byline import BylineError, Post
from byline.bios.history import History
from byline.bios.settings import BioSettings
from byline.headlines.settings import HeadlineSettings
from byline.posts import by_author
from byline.sources.hints import Hints
from byline.training.corpus import bio_examples, headline_examples
from byline.training.dataset import Dataset
from byline.training.funnel import Funnel, token_count
from byline.training.presets import choose_settings
from byline.training.rows import SeenRows
from byline.training.splits import split_accounts, split_by_time

START = datetime(2025, 1, 1, tzinfo=UTC)
BEES = "I opened the hive and the bees had filled frame {} with honey"
BEE_BIO = "Beekeeper with six hives, selling honey from my own bees."


def posts_of(author, count, text=BEES):
    return [Post(text.format(number), author=author, time=START + timedelta(days=number)) for number in range(count)]


def flattened(examples):
    return [example for own in examples.values() for example in own]


def test_the_paper_preset_filters_as_section_3_does():
    german = "Heute habe ich die Bienen gefüttert und das Volk Nummer {} ist sehr stark geworden"
    accounts = {
        "kept": (posts_of("kept", 120)[::-1], BEE_BIO),
        "few": (posts_of("few", 29), BEE_BIO),
        "german-posts": (posts_of("german-posts", 30, german), BEE_BIO),
        "german-bio": (posts_of("german-bio", 30), "Ich bin Imkerin und verkaufe den Honig von meinen eigenen Bienen."),
        "short": (posts_of("short", 30), "Bees, hives and honey."),
        "long": (posts_of("long", 30), "I keep the bees and " * 6 + "honey"),
        "unlike": (posts_of("unlike", 30), "Tax lawyer in the city, and a fan of late trains."),
    }
    posts = [post for own, _ in accounts.values() for post in own]
    profiles, funnel = {name: [bio] for name, (_, bio) in accounts.items()}, Funnel()
    (kept,) = flattened(
        bio_examples(by_author(posts).items(), profiles, choose_settings("bio", "paper", [], {}), funnel)
    )
    assert list(funnel.values()) == [7, 6, 5, 5, 4, 2, 1]
    assert (kept.author, kept.history.texts) == ("kept", [BEES.format(number) for number in range(20, 120)])
    assert len(flattened(bio_examples(by_author(posts).items(), profiles, BioSettings()))) == 7


def test_a_link_or_handle_is_one_token_and_reaches_no_example():
    bio = "Bees, with @ann_b. See https://example.org/a/b"
    assert (token_count(bio), token_count("我爱 bees")) == (7, 3)
    (account,) = flattened(
        bio_examples([("a", [Post("Hive day with @bob https://t.co/x")])], {"a": [bio]}, BioSettings())
    )
    assert not re.search("@|http", " ".join([*account.bios, *account.history.texts]))


def test_popularity_is_relative_to_the_community():
    posts = [
        Post("text", title=f"{community} {likes}", community=community, likes=likes * scale, time=START)
        for community, scale in (("small", 1), ("large", 1000))
        for likes in range(1, 5)
    ]
    settings = HeadlineSettings(least_popularity=0.5)
    kept = flattened(headline_examples([[*posts, replace(posts[0], likes=None)]], settings))
    assert sorted(each.headline for each in kept) == ["large 3", "large 4", "small 3", "small 4"]
    with pytest.raises(BylineError, match="no likes"):
        headline_examples([[replace(post, likes=None) for post in posts]], settings)


def test_a_larger_test_share_keeps_the_rows_of_a_smaller_one():
    names = [f"user{number}" for number in range(2_000)]
    tenth, third = (
        {name for name, split in split_accounts(names, {}, (0.1, share)).items() if split == "test"}
        for share in (0.1, 0.35)
    )
    assert tenth < third
    assert len(third) / len(names) == pytest.approx(0.35, abs=0.03)
    assert split_by_time(posts_of("a", 10), (0.2, 0.3)) == ["train"] * 5 + ["validation"] * 2 + ["test"] * 3
    assert set(split_by_time(posts_of("a", 10), (0, 0))) == {"train"}


@pytest.mark.parametrize(("job", "table"), [("bio", "accounts"), ("headline", "articles")])
def test_a_sample_of_training_examples_leaves_the_other_splits_whole(corpora, job, table):
    profiles = corpora["profiles"] if job == "bio" else None
    whole, sampled = (
        Dataset.read(job, corpora[table], profiles, choose_settings(job, "default", [], changes), Hints(None, {}))
        for changes in ({}, {"training_examples": 20})
    )
    assert len(sampled.labelled("train")) == 20 < len(whole.labelled("train"))
    assert len(sampled.labelled("test")) == len(whole.labelled("test")) > 0


def test_an_account_is_recognised_under_another_name_and_bio(corpora):
    dataset = Dataset.read("bio", corpora["accounts"], corpora["profiles"], BioSettings(), Hints(None, {}))
    seen = SeenRows.from_bytes(SeenRows.of(dataset).to_bytes())
    trained, chose, new = (dataset.examples[split][0] for split in ("train", "validation", "test"))
    some_posts = History([text.upper() + "!" for text in trained.history.texts[:3]], {})
    one_post = History([*new.history.texts, trained.history.texts[0]], {})
    assert seen.has(new._replace(history=some_posts), validation=False)
    assert seen.has(new._replace(bios=trained.bios), validation=False)
    assert not seen.has(new._replace(history=one_post), validation=True)
    assert (seen.has(chose, validation=True), seen.has(chose, validation=False)) == (True, False)


def test_the_corpus_command_prints_the_funnel_and_plots(run, tmp_path, corpora, backbones):
    inputs = ("corpus", "bio", corpora["accounts"], "--profiles", corpora["profiles"])
    encoder = f"--set=sentence_encoder={backbones['sentences']}"
    status, out, _ = run(*inputs, encoder, "--set", "latest_posts=5", "--json", "--plot", tmp_path / "figure.png")
    found = json.loads(out)
    assert (status, found["funnel"]["accounts"], sum(found["pairs"].values())) == (0, 80, 80)
    assert (found["source_tokens"], found["target_tokens"]) == (30, 7)
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    status, _, err = run("train", *inputs[1:], "--preset", "paper", "-o", tmp_path / "model")
    assert status == 2
    assert "0 with at least 30 posts" in err
