import pytest
from networks import inputs_of, runtime_of

from byline.model.backbone import Backbone
from byline.model.search import Hypothesis
from byline.model.settings import Settings
from byline.suggestions import drafting
from byline.suggestions.checks import is_presentable, shorter_forms
from byline.suggestions.editing import Editor
from byline.suggestions.grounding import Source, repeats, settled_part
from byline.suggestions.ranking import distinct_best
from byline.text.platforms import Limit


@pytest.mark.parametrize(
    "text",
    ["Bees, bread and boats.", "What is C++ for?", "Plan A", "Café bees", "Why I like C#", "Java,.NET", "我的旅行日记"],
)
def test_presentable(text):
    assert is_presentable(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", "!!", "Bees and", "I write about.", "Bees,", "Hive Notes:", "Bees (part", 'The "best', "Bees..."),
        *("Ask @user", "See http://url", "Mail <email>", "Bees <mask> honey", "Bees \ufffd", "火锅和", "CafÃ© bees"),
        *("Bees,.", "Bees,, honey"),
    ],
)
def test_not_presentable(text):
    assert not is_presentable(text)


def test_a_text_is_shortened_only_between_sentences_or_at_a_subtitle():
    assert list(shorter_forms("Notes: bees, bread and boats. By Dr. Who: a diary")) == [
        "Notes: bees, bread and boats. By Dr. Who",
        "Notes: bees, bread and boats.",
    ]


@pytest.mark.parametrize(
    ("text", "invents"),
    [
        ("Keeping 3 hives in Leeds", False),
        ("Keeping 4 hives", True),
        ("Keeping five hives", True),
        ("Keeping twenty hives", True),
        ("Keeping hives in York", True),
        ("Keeping Hives Warm", False),
        ("Keeping hives against varroa", False),
        ("Keeping hivezz", True),
    ],
)
def test_inventions(text, invents):
    source = Source(["I keep three hives in Leeds.", "Varroa again."])
    assert source.invents(text, is_word=lambda word: word in ("warm", "york", "five")) == invents


def test_repeats_are_judged_on_whole_words():
    assert repeats("Hives and a hive", most_uses=1)
    assert not repeats("Hives and a hive", most_uses=2)
    assert repeats("the the hive", most_uses=2)
    assert repeats("What's new in it, what's new", most_uses=1)
    assert repeats("Tips and tips", most_uses=2)
    assert not repeats(settled_part("Bees and bee"), most_uses=1)
    assert repeats("1 + 2 = 3, 1 + 2 = 3", most_uses=2)


def test_a_number_is_not_judged_until_it_is_whole():
    assert {settled_part(f"Ubuntu {start}") for start in ("22", "22.", "22.0", "22.04")} == {"Ubuntu "}


def test_ranking_drops_near_copies_and_prefers_variety():
    scores = {"I keep bees.": -1.0, "i keep bees": -1.1, "I keep hens.": -1.2, "Honey and wax": -1.5}
    assert distinct_best(scores, 5, variety=1.0, sameness=0.8) == [
        ("I keep bees.", -1.0),
        ("Honey and wax", -1.5),
        ("I keep hens.", -1.7),
    ]


def test_only_whole_texts_that_fit_are_suggested(backbones, monkeypatch):
    backbone = Backbone(Settings(backbone=backbones["bart"]))
    written = {
        "Honey from the hive. More soon.": 0.9,
        "A very long sentence about one harbour town": 0.9,
        "How to sail a": 0.9,
        "Bake your first": 0.01,
        "Rye bread. Also a": 0.0,
    }
    found = [Hypothesis(tuple(backbone.tokens.encode(text)), -1.0, end) for text, end in written.items()]
    monkeypatch.setattr(drafting, "beam_search", lambda *_: [found])
    editor = Editor(lambda _: False, lambda _: 0.0, lambda _: {}, variety=0.0, sameness=0.8)

    runtime = runtime_of(backbone)

    def suggest(most):
        work = [drafting.Request(inputs_of(runtime, ["hive"]), editor)]
        return [each.text for each in drafting.draft_suggestions(runtime, work, Settings(), Limit(most), 5)[0]]

    assert suggest(20) == ["Honey from the hive.", "Rye bread."]
    assert suggest(5) == []
