import pytest

from byline import BylineError
from byline.suggestions.wishes import Wishes


def test_subjects_come_as_a_string_or_a_list():
    expected = Wishes(("bees", "rye bread"), ("work",))
    assert Wishes.of("bees, rye bread,", "#work") == Wishes.of(["bees", " rye  bread", "bees"], ("work",)) == expected
    assert Wishes.of(None, "") == Wishes()


def test_a_subject_is_found_in_any_form_and_only_whole():
    wishes = Wishes.of("rye bread", "hive, 火锅")
    assert all(map(wishes.shuns, ["Two Hives.", "我爱火锅"]))
    assert not wishes.shuns("Chives")
    assert (wishes.missed("Rye breads"), wishes.missed("Bread and rye")) == ([], ["rye bread"])


@pytest.mark.parametrize(
    ("focus", "avoid", "message"),
    [
        ("bees", "bee", "rules out"),
        ("a1, b2, c3, d4, e5", None, "at most 4"),
        ("x" * 100_000, None, "up to 60 characters"),
        ("https://example.org", None, "no link or handle"),
        (None, "!!", "is not one"),
        (3, None, "a string or a list"),
        (None, ["bees", None], "a string or a list"),
    ],
)
def test_mistakes(focus, avoid, message):
    with pytest.raises(BylineError, match=message):
        Wishes.of(focus, avoid)
