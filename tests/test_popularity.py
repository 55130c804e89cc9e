import json
import random
import runpy
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import byline
from byline.headlines.popularity import WORD_PREFIX, Popularity, features
from byline.text.stopwords import STOP_WORDS

SHIPPED = Path(byline.__file__).parent / "starters" / "popularity.json"
HEADLINES = ["Why my bees left", "7 ways to store honey", "Is this the end of 'natural' wax?", "Hives: a guide (2026)"]


@pytest.fixture(scope="module")
def recipe():
    return SimpleNamespace(**runpy.run_path(Path(__file__).parent.parent / "recipes" / "starters" / "popularity.py"))


def write_posts(path, likes_for_why=0, likes_for_stars=0):
    """Posts in a small and a large community. Stars are the authors who nearly always open with "Why"."""
    chance, rows = random.Random(1), []
    for number in range(1200):
        author = chance.randrange(20)
        is_star = bool(likes_for_stars) and author < 10
        why = chance.random() < (0.5 if not likes_for_stars else 0.9 if is_star else 0.1)
        scale = 100 if author % 2 else 1
        rows.append(
            {
                "author": f"writer{author}",
                "community": f"club{scale}",
                "time": datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=2 * number),
                "title": f"{'Why' if why else 'How'} bees visit field{number}{' perhaps again' * (author < 4)}",
                "body": f"Notes on field {number}.",
                "likes": scale * (chance.randrange(30) + likes_for_why * why + likes_for_stars * is_star),
            }
        )
    pl.DataFrame(rows).write_parquet(path)
    return path


def write_clicks(path, questions_win):
    rows = []
    for number in range(300):
        pair = (f"Bees visit field{number}?", f"Bees visit field{number}")
        rows.append((*(pair if questions_win(number) else pair[::-1]), ("train", "val", "test")[number % 3]))
    pl.DataFrame(rows, ["winner", "loser", "split"], orient="row").write_csv(path)
    return path


def build(recipe, folder, *arguments):
    output = folder / "ranker.json"
    recipe.main(["-o", str(output), *map(str, arguments)])
    return Popularity.load(output), json.loads(output.read_text())


def test_the_shipped_ranker_acts_only_on_what_was_measured():
    stored, ranker = json.loads(SHIPPED.read_text()), Popularity.shipped()
    assert ranker is Popularity.shipped()
    assert stored["decided_by"] == "clicks"
    assert any(map(ranker, HEADLINES)) == (stored["test"]["clicks"]["interval"][0] > 0.5)


def test_the_manual_gives_the_shipped_figures():
    page = (Path(__file__).parent.parent / "docs" / "popularity.md").read_text(encoding="utf-8")
    for result in json.loads(SHIPPED.read_text())["test"].values():
        low, high = result["interval"]
        assert f"| {result['pairs']:,} | {result['accuracy']:.1%} | {low:.1%} to {high:.1%} |" in page


def test_no_subject_is_preferred():
    weighed = {name.removeprefix(WORD_PREFIX) for name in Popularity.shipped().weights if name.startswith(WORD_PREFIX)}
    assert weighed <= STOP_WORDS
    assert features("Why she sold her bees") == features("Why he sold his guns")


@pytest.mark.parametrize("headline", HEADLINES)
@pytest.mark.parametrize("dress", [str.upper, str.title, "{}.".format, "{}!".format, "🐝 {} ™️".format, "1️⃣ {}".format])
def test_case_emoji_and_final_marks_play_no_part(headline, dress):
    assert features(dress(headline)) == features(headline)


def test_an_apostrophe_is_no_quotation_and_a_hyphen_no_break():
    assert not {"quotation", "two_parts"} & set(features("The bees' well-kept hive isn't ours"))
    assert {"quotation", "two_parts"} <= set(features("Bees - the ‘wild’ kind"))


@given(st.text())
def test_any_text_scores_from_minus_one_to_one(text):
    assert -1 <= Popularity({"log_length": 50, "question": -500}, 1, 0.6)(text) <= 1


@pytest.mark.parametrize(("lowest", "acts"), [(0.45, False), (0.5, False), (0.501, True)])
def test_the_whole_interval_must_be_above_chance(lowest, acts):
    assert any(map(Popularity({"question": 1}, 0.2, lowest), HEADLINES)) == acts


def test_a_signal_planted_in_likes_is_learned(recipe, tmp_path):
    ranker, stored = build(recipe, tmp_path, "--posts", write_posts(tmp_path / "posts.parquet", likes_for_why=60))
    assert stored["decided_by"] == "likes_same_author"
    assert ranker("Why rivers flood") > 0 > ranker("How rivers flood")


def test_a_signal_planted_in_clicks_is_learned(recipe, tmp_path):
    ranker, stored = build(recipe, tmp_path, "--pairs", write_clicks(tmp_path / "clicks.csv", lambda n: n % 10))
    assert stored["test"]["clicks"]["accuracy"] == 0.9
    assert ranker("Rivers flood?") > ranker("Rivers flood")


def test_a_ranker_at_chance_on_clicks_changes_nothing_whatever_the_likes_say(recipe, tmp_path):
    posts = write_posts(tmp_path / "posts.parquet", likes_for_why=60)
    clicks = write_clicks(tmp_path / "clicks.csv", lambda n: n % 2)
    ranker, stored = build(recipe, tmp_path, "--posts", posts, "--pairs", clicks)
    assert stored["test"]["likes_same_author"]["interval"][0] > 0.5
    assert [ranker(headline) for headline in HEADLINES] == [0] * len(HEADLINES)


def test_test_pairs_shape_no_weight(recipe, tmp_path):
    _, agreeing = build(recipe, tmp_path, "--pairs", write_clicks(tmp_path / "a.csv", lambda n: True))
    ranker, opposed = build(recipe, tmp_path, "--pairs", write_clicks(tmp_path / "b.csv", lambda n: n % 3 != 2))
    assert opposed["weights"] == agreeing["weights"]
    assert not ranker.beats_chance


def test_likes_are_relative_to_the_community_and_the_author(recipe, tmp_path):
    posts = recipe.standings(write_posts(tmp_path / "posts.parquet", likes_for_stars=60))
    assert posts.group_by("community").agg(pl.col("standing").mean().abs())["standing"].max() < 1e-9
    why = posts.filter(pl.col("title").str.starts_with("Why"))
    assert why["standing"].mean() > 0.15
    assert abs(why["above_usual"].mean()) < 0.03


def test_pairs_stay_in_one_split_and_use_a_post_once(recipe, tmp_path):
    posts = recipe.standings(write_posts(tmp_path / "posts.parquet"))
    pairs, split_of = list(recipe.like_pairs(posts)), dict(posts.select("title", "split").iter_rows())
    assert all(split_of[pair.winner] == split_of[pair.loser] == pair.split for pair in pairs)
    uses = [(pair.kind, title) for pair in pairs for title in (pair.winner, pair.loser)]
    assert len(uses) == len(set(uses)) > 100


def test_a_word_needs_five_authors_and_no_subject(recipe, tmp_path):
    posts = recipe.standings(write_posts(tmp_path / "posts.parquet"))
    assert "word:again" in features("Bees again")
    assert recipe.common_words([posts]) == ["word:how", "word:why"]


def test_pairs_that_share_an_author_count_for_less(recipe):
    def interval(author_of):
        texts = [("Bees?", "Bees") if number < 60 else ("Bees", "Bees?") for number in range(100)]
        pairs = [recipe.Pair(*pair, "clicks", "test", (str(author_of(number)),)) for number, pair in enumerate(texts)]
        return recipe.measure({"question": 1}, pairs)["interval"]

    # Wilson's intervals for 60 of 100, and for 6 of 10.
    assert interval(lambda number: number) == pytest.approx([0.502, 0.691], abs=0.001)
    assert interval(lambda number: number // 10) == pytest.approx([0.313, 0.832], abs=0.001)


@pytest.mark.parametrize(
    ("option", "table", "message"),
    [
        ("--pairs", "winner,loser\nBees,Wasps\n", "lacks the columns"),
        ("--pairs", "winner,loser,split\nBees,Wasps,dev\n", "has the split 'dev'"),
        ("--pairs", "winner,loser,split\nBees,Wasps,test\n", "Too few pairs"),
        ("--posts", "title,body\nBees,They left the hive.\n", "has no post with"),
    ],
)
def test_a_table_that_cannot_serve_is_refused(recipe, tmp_path, option, table, message):
    (tmp_path / "table.csv").write_text(table)
    with pytest.raises(SystemExit, match=message):
        build(recipe, tmp_path, option, tmp_path / "table.csv")
    assert not (tmp_path / "ranker.json").exists()
