import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations
from math import log1p
from random import Random
from statistics import fmean

import numpy as np
import pytest
import tiny

import byline
from byline import Post
from byline.insights.lines import Lines
from byline.insights.seasons import season_analyses
from byline.insights.similarity import Comparer
from byline.insights.styles import author_styles, style_analyses
from byline.text.words import jaccard, words

END = datetime(2026, 6, 28, tzinfo=UTC)


def day(back):
    return END - timedelta(days=back)


def filler(random, count=3):
    return " ".join(f"w{random.randrange(300)}" for _ in range(count))


def seasons_of(posts):
    return season_analyses(Lines.of(posts), "jaccard")


def styles_of(posts):
    return style_analyses(author_styles(Lines.of(posts), "jaccard"), "headlines", "jaccard")


@pytest.mark.parametrize(("kind", "expected"), [("jaccard", 1 / 3), ("cosine", 2 / 10**0.5), ("edit", 1 - 7 / 11)])
def test_each_similarity_on_a_worked_example(kind, expected):
    comparer = Comparer(["Bee bee wax", "bee oil", "🐝", "🐝"], kind)
    first, second = np.array([0]), np.array([1])
    assert comparer.pairs(first, second)[0] == pytest.approx(expected) == comparer.grid(first, second)[0, 0]
    assert comparer.pairs(first + 2, second + 2)[0] == (kind == "edit")


def test_a_planted_season_and_its_likes_are_found():
    random = Random(0)
    posts = [
        Post("", title=f"{filler(random)} {'frost' * (200 < back < 270)}", time=day(back))
        for back in range(11, 460)
        for _ in range(2)
    ]
    posts += [
        Post(
            "",
            title=f"{filler(random)} {'frost' * (number % 3 == 0)}",
            time=day(number % 10),
            likes=number % 5 + 50 * (number % 3 == 0),
        )
        for number in range(400)
    ]
    likeness, likes = seasons_of(posts)
    assert "most like those from 180 to 270 days before" in likeness.sentence
    assert "180 to 270 days before have the most likes" in likes.sentence and "no cause" in likes.sentence
    assert [bar.size for bar in likeness.bars] == [180] * 4 + [178]


def test_the_standard_error_is_the_spread_between_corpora_and_chance_is_called_chance():
    def likeness(seed):
        random = Random(seed)
        titles = (f"{filler(random)} {'the' * (random.random() < 0.4)}" for _ in range(460))
        return seasons_of([Post("", title=title, time=day(back)) for back, title in enumerate(titles)])[0]

    found = [likeness(seed) for seed in range(30)]
    firsts = [each.bars[0] for each in found]
    assert fmean(bar.error for bar in firsts) == pytest.approx(np.std([bar.value for bar in firsts]), rel=0.35)
    assert sum("could be chance" in each.sentence for each in found) >= 27


def test_the_style_index_and_popularity_are_as_defined():
    random = Random(0)
    posts = [
        Post(
            "",
            author=f"a{author}",
            title=f"{f's{author} t{author} u{author} v{author}' * (author % 2)} {filler(random, 2)}",
            likes=number + 40 * (author % 2),
        )
        for author in range(12)
        for number in range(6)
    ]
    (own, others), bands = (each.bars for each in styles_of(posts))
    titles = [[set(words(post.title)) for post in posts[start : start + 6]] for start in range(0, 72, 6)]
    assert own.value == pytest.approx(fmean(fmean(jaccard(*pair) for pair in combinations(each, 2)) for each in titles))
    assert (own.size, others.value < 0.02, [bar.size for bar in bands]) == (12, True, [6, 0, 6, 0, 0])
    assert bands[2].value == pytest.approx(fmean(log1p(40 + number) for number in range(6)))
    assert styles_of(posts[::-1]) == styles_of(posts)


@pytest.mark.parametrize(
    ("corpus", "ratio"), [("tech_articles", 0.104 / 0.033), ("useperl", 0.025 / 0.006), ("xiaohongshu", 0.032 / 0.011)]
)
def test_real_authors_are_as_alike_as_the_corpora_say(shared_data, corpus, ratio):
    lines = Lines.of(shared_data / "headlines" / f"{corpus}.parquet")
    own, others = style_analyses(author_styles(lines, "jaccard"), "headlines", "jaccard")[0].bars
    assert own.value / others.value == pytest.approx(ratio, rel=0.25)


@pytest.fixture(scope="module")
def trending():
    return [
        Post(
            "",
            title=f"hive {'frost' if back < 7 else 'nectar'}" if number < 2 else f"w{back}x{number}",
            time=day(back),
            community="bees",
        )
        for back in range(100)
        for number in range(12)
    ] + [Post("", title="keel", time=day(back), community="boats") for back in (0, 1)]


def test_saved_trends_give_a_writer_what_their_source_does(run, tmp_path, trending, headline_folder):
    found = byline.find_trends(trending)
    assert [[each.word for each in own] for own in (found.rising, found.steady)] == [["frost", "keel"], ["hive"]]
    assert found.rising[0].over_time[-2] == 0 < found.rising[0].over_time[-1]
    assert [each.word for each in byline.find_trends(trending, at=day(8)).steady] == ["hive", "nectar"]

    (saved := tmp_path / "trends.json").write_text(found.model_dump_json(indent=1), encoding="utf-16")
    writer = byline.Writer(headline_folder)
    for community in ("bees", "boats", "chess", None):
        assert writer.trends(saved).words(community, None) == writer.trends(trending).words(community, None) != []
    assert writer.trends(saved).words(None, day(8)) == []
    saved.write_text('{"byline_trends": 2}')
    with pytest.raises(byline.BylineError, match="newer Byline"):
        writer.trends(saved)


def test_trends_are_saved_and_used_from_the_command_line(run, tmp_path, examples):
    saved, source = tmp_path / "trends.json", examples / "trends.csv"
    assert "winter" in run("trends", source, "-o", saved)[1]
    assert json.loads(run("trends", source, "-o", saved, "--json")[1]) == json.loads(saved.read_text())
    direct, from_saved = (
        run("headline", examples / "draft.md", "--trends", each, "--json", "-n", 1)[1] for each in (source, saved)
    )
    assert direct == from_saved and json.loads(direct)["suggestions"][0]["evidence"]["buzzwords"]


def test_topics_are_the_planted_ones(run, corpora):
    topics = json.loads(run("topics", corpora["accounts"], "-n", 4, "--json")[1])["topics"]
    assert sorted(sorted(each["words"]) for each in topics) == sorted(
        sorted(own.split()) for own in tiny.INTERESTS.values()
    )
    assert sum(each["share"] for each in topics) == pytest.approx(1)


def test_what_the_data_cannot_support_is_said_and_not_drawn(examples):
    posts = [replace(post, time=None, likes=None) for post in byline.read(examples / "posts.csv")]
    found = byline.analyse(posts)
    assert "no dates" in found.seasons.sentence and "no dates" in found.trends.sentence
    assert "Only one author" in found.styles.sentence and "no likes" in found.author.sentences["best_posts"]
    assert "beekeeping" in found.author.interests
    assert 'class="chart"' not in found.html() and "<svg" not in found.html()
    assert byline.analyse([Post("🐝")]).topics.topics == []


def test_the_report_is_one_file_and_replaces_no_other(run, tmp_path, corpora):
    report = tmp_path / "report.html"
    for _ in range(2):
        assert run("report", corpora["articles"], "-o", report, "--similarity", "cosine")[:2] == (0, "")
    html = report.read_text()
    assert html.count('class="chart"') == 2 and "Cosine" in html
    assert not any(mark in html for mark in ("http:", "https:", "<script", "<link", "src="))
    report.write_text("mine")
    assert (
        run("report", corpora["articles"], "-o", report)[0] == run("trends", corpora["articles"], "-o", report)[0] == 2
    )
    assert report.read_text() == "mine"
    assert "no community" in run("report", corpora["articles"], "-o", tmp_path / "new.html", "--community", "x")[2]
