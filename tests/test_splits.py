from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline import Post
from byline.training.splits import split_accounts, split_by_time

ORDER = ["train", "validation", "test"]


def on_day(day):
    return Post("text", time=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day))


def test_accounts_split_80_10_10_and_keep_their_split_when_others_join():
    authors = [f"user{number}" for number in range(5000)]
    splits = split_accounts(authors, {})
    assert [Counter(splits.values())[split] / 5000 for split in ORDER] == pytest.approx([0.8, 0.1, 0.1], abs=0.015)
    assert split_accounts(authors[:50], {}).items() <= splits.items()


def test_the_account_split_never_changes():
    splits = split_accounts([f"user{number}" for number in range(20)], {})
    assert {author: split for author, split in splits.items() if split != "train"} == {
        "user2": "test",
        "user4": "test",
        "user7": "validation",
        "user15": "validation",
        "user19": "test",
    }


@given(st.dictionaries(st.text("abcdef", min_size=1, max_size=3), st.lists(st.sampled_from("pqrstuvw"), max_size=2)))
def test_accounts_that_share_a_bio_stay_together(bios):
    spelled = {author: [f"{bio.upper()}!" if len(author) % 2 else bio for bio in own] for author, own in bios.items()}
    splits = split_accounts([], spelled)
    for bio in "pqrstuvw":
        assert len({splits[author] for author, own in bios.items() if bio in own}) <= 1
    assert splits == split_accounts([], dict(reversed(spelled.items())))


def test_the_newest_tenth_is_the_test_split():
    posts = [on_day(day) for day in reversed(range(20))] + [Post("undated")]
    assert split_by_time(posts) == ["test"] * 2 + ["validation"] * 2 + ["train"] * 17


@given(st.lists(st.integers(0, 8), min_size=1, max_size=30))
def test_no_training_post_is_as_late_as_a_held_out_one(days):
    places = [ORDER.index(split) for split in split_by_time([on_day(day) for day in days])]
    pairs = list(zip(days, places, strict=True))
    assert all(place <= other_place for day, place in pairs for other_day, other_place in pairs if day <= other_day)
