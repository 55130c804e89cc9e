"""Headline habits: finding them, taking them off for the model, and putting them back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.headlines.habits import Habits
from byline.text.casing import Spellings, case_of

DRAFT = "On day 40 of the season I moved the hives to Leeds. Damp is the danger in Leeds, and my iPhone knows it."
PLAIN = ["Counting mites in the brood", "A swarm in the plum tree", "Why the queen stopped laying", "Wax from old comb"]


def dressed(earlier, text="Moving the hives to Leeds", draft=DRAFT):
    habits, spellings = Habits.of(earlier, draft), Spellings(draft)
    return habits.dressed(habits.bare(text, spellings), spellings)


@pytest.mark.parametrize(
    ("habit", "expected"),
    [
        ("{}", "Moving the hives to Leeds"),
        ("Hive Notes: {}", "Hive Notes: Moving the hives to Leeds"),
        ("[Bees] {}", "[Bees] Moving the hives to Leeds"),
        ("Apiary log - {}", "Apiary log - Moving the hives to Leeds"),
        ("TIL {}", "TIL Moving the hives to Leeds"),
        ("{} | The Bee Blog", "Moving the hives to Leeds | The Bee Blog"),
        ("{}.", "Moving the hives to Leeds."),
        ("{}!", "Moving the hives to Leeds!"),
        ("{} 🐝", "Moving the hives to Leeds 🐝"),
        ("🐝{}", "🐝Moving the hives to Leeds"),
        ("👩‍🌾 Plot: {}! 🐝", None),
    ],
)
def test_a_habit_is_kept(habit, expected):
    text = dressed([habit.format(headline) for headline in PLAIN])
    assert text == (expected or habit.format("Moving the hives to Leeds"))


@pytest.mark.parametrize(
    ("recase", "expected"),
    [
        (str.lower, "moving the hives to leeds"),
        (str.upper, "MOVING THE HIVES TO LEEDS"),
        (str.title, "Moving The Hives To Leeds"),
        (lambda text: text.title().replace(" The", " the").replace(" In", " in").replace("From", "from"), None),
        (lambda text: text.lower().replace("plum", "Victoria"), "moving the hives to Leeds"),
    ],
)
def test_letter_case_is_kept(recase, expected):
    assert dressed(list(map(recase, PLAIN))) == (expected or "Moving the Hives to Leeds")


@pytest.mark.parametrize(
    "written", ["Moving The Hives To Leeds!", "🐝 moving the hives to leeds.", "MOVING THE HIVES TO LEEDS"]
)
@pytest.mark.parametrize("earlier", [[], PLAIN, [*PLAIN, "Hive Notes: Wax 🐝", "Hive Notes: Honey!"]])
def test_an_author_without_a_habit_gets_none(earlier, written):
    assert dressed(earlier, written) == "Moving the hives to Leeds"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Notes #9: ", "Notes #8: ", "Notes #7: "], "Notes #10: "),
        (["Notes #7: ", "Notes #8: ", "Notes #9: "], "Notes #10: "),
        (["Ep. 009 - ", "Ep. 008 - "], "Ep. 010 - "),
        (["Web 2.0: ", "Web 2.0: "], "Web 2.0: "),
        (["Day 31: ", "Day 20: ", "Day 3: "], "Day 40: "),
        (["Field log, week 31: ", "Field log, week 20: ", "Field log, week 3: "], "Field log: "),
        (["2026-03-02: ", "2026-02-11: ", "2025-12-30: "], ""),
    ],
)
def test_an_episode_number_is_the_next_one_or_none(names, expected):
    assert dressed([name + headline for name, headline in zip(names, PLAIN, strict=False)]) == (
        expected + "Moving the hives to Leeds"
    )


def test_a_series_name_that_the_writer_added_is_not_doubled():
    earlier = [f"Notes #{number}: {headline}" for number, headline in enumerate(PLAIN)]
    assert dressed(earlier, "Notes #2: Moving the hives") == "Notes #4: Moving the hives"


def test_of_several_emoji_the_draft_chooses():
    earlier = [f"{headline} {emoji}" for headline, emoji in zip(PLAIN, "🍕🍕🍯🚲", strict=True)]
    assert dressed(earlier, "Jars", "The honey is in its jars.") == "Jars 🍯"
    assert dressed(earlier, "Jars", "So many jars.") == "Jars 🍕"


def test_a_statement_never_gets_a_question_mark_nor_a_question_a_full_stop():
    assert dressed([f"{headline}?" for headline in PLAIN]) == "Moving the hives to Leeds"
    assert dressed([f"{headline}." for headline in PLAIN], "Why move hives?") == "Why move hives?"


def test_only_recent_headlines_count():
    assert dressed(PLAIN * 3 + [f"Old series: {headline}" for headline in PLAIN * 20]) == "Moving the hives to Leeds"


@pytest.mark.parametrize(
    ("text", "case"),
    [("Bees", None), ("我的日记", None), ("NASA and the iPhone", None), ("iPhone tips here", "sentence")],
)
def test_words_with_capitals_of_their_own_show_no_case(text, case):
    assert case_of(text) == case


@given(st.lists(st.text("Aa 9#:[]|-.!?🐝中", min_size=1, max_size=14), max_size=6))
def test_any_history_leaves_the_headlines_words(earlier):
    assert "moving the hives to leeds" in dressed(earlier * 2).lower()
