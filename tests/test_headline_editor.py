import pytest

from byline.headlines.briefs import Brief
from byline.headlines.editor import headline_editor
from byline.headlines.faithfulness import Draft
from byline.suggestions.editing import edited
from byline.suggestions.wishes import Wishes
from byline.text.platforms import Limit

DRAFT = "I thin the plums after the June drop. Ten trees took a day. Do not prune pears in frost. Wasps love fruit."


def ranked(texts, earlier=(), buzzwords=(), limit=None):
    editor = headline_editor(Brief(DRAFT, earlier, buzzwords), earlier, Wishes(), lambda word: word != "debian")
    return edited(dict.fromkeys(texts, 0.0), editor, limit or Limit(), 5, "model")


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Thin the plums after the drop", "Thin the plums before the drop"),
        ("Do not prune pears in frost", "Do prune pears in frost"),
        ("Wasps love fruit", "Wasps love frost"),
        ("Ten trees", "Ten wasps"),
    ],
)
def test_true_words_falsely_joined_score_lower(true, false):
    assert Draft(DRAFT).faithfulness(true) > Draft(DRAFT).faithfulness(false)


def test_a_buzzword_is_preferred_only_where_the_draft_has_it():
    texts = ["Wasps", "Plums", "Apples"]
    for buzzword, text in (("wasps", "Wasps"), ("plums", "Plums")):
        best, *others = ranked(texts, buzzwords=[buzzword, "apples"])
        assert (best.text, best.evidence["buzzwords"], len(others)) == (text, [buzzword], 1)


def test_no_old_headline_number_name_or_date_comes_back():
    earlier = [
        "Orchard #8: Thin the plums",
        "Orchard #7: Grafting on Debian in May",
        "Orchard #6: Mulch, Debian and May",
    ]
    texts = ["Thin the plums", "Orchard #8: Wasps love fruit", "Pears on debian", "Wasps love plums"]
    assert [each.text for each in ranked(texts, earlier)] == ["Orchard #9: Wasps love plums"]
    assert ranked(["March pears"], ["Notes for March", "Jobs for March"]) == []


def test_the_limit_counts_the_habits():
    earlier = [f"Orchard diary: {word}" for word in ("Mulch", "Grafts")]
    assert [each.text for each in ranked(["Plums", "Wasps love fruit"], earlier, limit=Limit(20))] == [
        "Orchard diary: Plums"
    ]


def test_headlines_that_differ_by_a_word_are_one_suggestion():
    found = ranked(
        ["Thin the plums after the drop", "Thin the plums after the June drop", "Thin my plums after a drop"]
    )
    assert len(found) == 1


def test_a_made_up_possessive_costs_and_a_made_up_ing_form_is_refused():
    draft = Draft("I measure the gut of a rabbit, and my friend's dog went rockpooling.")
    assert [draft.signs(text).new_possessives for text in ("A rabbit's gut", "My friend's dog")] == [1, 0]
    found = [draft.is_misspelt_in(word, lambda _: False) for word in ("Measureing", "Measuring", "Rockpooling")]
    assert found == [True, False, False]
