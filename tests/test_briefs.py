"""Buzzwords and style text."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from byline import Post
from byline.headlines.briefs import CorpusBriefs, briefs_for_drafts
from byline.headlines.buzzwords import Buzzwords
from byline.headlines.inputs import HeadlineInputs
from byline.headlines.settings import HeadlineSettings
from byline.model.backbone import Backbone
from byline.text.sentences import condensed

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)
WEEKLY = HeadlineSettings(least_recent_headlines=1)


def brief_for_draft(draft, *context):
    return briefs_for_drafts([draft], *context)[0]


def week(number):
    return MONDAY + timedelta(weeks=number)


def headlines(number, **counts):
    return [Post("", title=word, time=week(number)) for word, count in counts.items() for _ in range(count)]


def test_the_first_step_has_no_buzzwords_and_a_step_does_not_see_itself():
    buzzwords = Buzzwords(headlines(0, honey=3, wax=2, once=1, the=5) + headlines(1, swarm=9), WEEKLY)
    assert buzzwords.at(week(0) + timedelta(days=6, hours=23)) == []
    assert buzzwords.at(week(1)) == buzzwords.at(week(1) + timedelta(days=6)) == ["honey", "wax"]
    assert buzzwords.at(week(2)) == buzzwords.at(None) == ["swarm"]


def test_frequent_words_are_interleaved_with_the_risers_of_each_window():
    steady = {"honey": 9, "wax": 8}
    posts = (
        headlines(9, **steady, short=9, long=9)  # The same season a year before.
        + headlines(40, **steady, short=9, season=9)  # In the long window alone.
        + headlines(58, **steady, long=1, season=3)  # In the short window, and so in the long one.
        + headlines(60, **steady, short=4, long=3, season=2)
    )
    assert Buzzwords(posts, WEEKLY).at(week(61)) == ["honey", "short", "long", "season", "wax"]
    assert Buzzwords(posts[-26:], WEEKLY).at(week(61)) == ["honey", "wax", "short", "long", "season"]


def test_tf_max_cuts_a_word_that_is_everywhere():
    posts = headlines(0, linux=190, kernel=10)
    assert Buzzwords(posts, WEEKLY).at(None) == ["kernel"]
    assert Buzzwords(posts, WEEKLY.model_copy(update={"tf_max": 1.0})).at(None) == ["linux", "kernel"]


def test_the_window_widens_where_a_corpus_is_thin():
    posts = headlines(0, wax=2) + headlines(5, honey=1) + headlines(9, honey=1)
    assert Buzzwords(posts, WEEKLY).at(None) == []
    assert Buzzwords(posts, HeadlineSettings(least_recent_headlines=2)).at(None) == ["honey"]


def test_chinese_headlines_are_split_into_words():
    posts = [Post("", title=title, time=MONDAY) for title in ("周末的火锅真好吃", "火锅推荐")]
    assert Buzzwords(posts, WEEKLY).at(None) == ["火锅"]


def test_style_is_the_authors_strictly_earlier_headlines_newest_first():
    rows = [("ann", 2, "third"), ("ann", 0, "first"), ("bob", 1, "other"), ("ann", 1, "second"), ("ann", 2, "twin")]
    posts = [Post("text", author=author, time=week(number), title=title) for author, number, title in rows]
    assert CorpusBriefs(posts, WEEKLY)(posts[0]).earlier == ["second", "first"]


def test_a_draft_sees_neither_its_own_title_nor_undated_posts_before_a_date():
    history = [
        Post("the draft", title="own", time=week(0)),
        Post("a", title="undated"),
        Post("b", title="dated", time=week(1)),
    ]
    assert brief_for_draft("the draft\n", history, [], None, WEEKLY).earlier == ["dated", "undated"]
    assert brief_for_draft("*The* [draft](https://example.org)", history, [], None, WEEKLY).earlier == [
        "dated",
        "undated",
    ]
    assert brief_for_draft("the draft", history, [], week(2), WEEKLY).earlier == ["dated"]


def test_a_draft_takes_the_trends_of_its_authors_community():
    trends = [Post("", title=title, community=title) for title in ("bees", "boats") for _ in range(2)]
    assert brief_for_draft("text", [Post("", title="a", community="boats")], trends, None, WEEKLY).buzzwords == [
        "boats"
    ]
    assert brief_for_draft("text", [], trends, None, WEEKLY).buzzwords == ["bees", "boats"]


def posts_between(first_day, last_day):
    return st.builds(
        Post,
        st.just("text"),
        author=st.sampled_from(["ann", "bob"]),
        community=st.sampled_from([None, "club"]),
        time=st.integers(first_day, last_day).map(lambda day: MONDAY + timedelta(days=day)),
        title=st.lists(st.sampled_from(["honey", "wax", "hive", "swarm", "comb"]), min_size=1, max_size=3).map(
            " ".join
        ),
    )


@given(
    past=st.lists(posts_between(-400, 3) | posts_between(-20, 3), min_size=10, max_size=40),
    post=posts_between(3, 3),
    later=st.lists(posts_between(3, 3) | posts_between(3, 30), min_size=1, max_size=10),
    copies=st.sampled_from([1, 250]),
    least=st.sampled_from([1, 5, 50]),
)
def test_no_later_or_simultaneous_post_changes_a_brief(past, post, later, copies, least):
    settings = HeadlineSettings(least_recent_headlines=least)
    earlier = [each for each in past if each.time < post.time]
    assert CorpusBriefs([*later * copies, post, *past[::-1]], settings)(post) == CorpusBriefs(
        [*earlier, post], settings
    )(post)


def test_the_most_similar_headlines_are_pasted_before_the_newest(backbones):
    history = [Post("The queen and her swarm left the hive.", title="swarm", time=week(0))]
    history += [Post("The mast and sail in harbour.", title=f"boats {number}", time=week(number)) for number in (1, 2)]
    settings = HeadlineSettings(backbone=backbones["bart"], pasted_headlines=1, style=False)
    brief = brief_for_draft("A swarm and a queen in my hive.", history, [], None, settings)
    inputs = HeadlineInputs(settings, Backbone(settings).tokens)
    assert brief.likeness[:2] == [0, 0] and brief.likeness[2] > 0.5
    assert inputs.headlines_read(brief) == ["swarm", "boats 2"]
    ids, likeness = inputs.attended(brief)
    assert len(ids) == len(likeness) > (likeness > 0).sum() == 1


def test_a_long_draft_keeps_its_opening_and_its_central_sentences():
    asides = ["The kettle boiled.", "A neighbour rang.", "Lunch was soup.", "It rained.", "My cat slept."] * 3
    point = "So grain direction decides whether paper warps the board."
    draft = " ".join(["The board warped overnight.", *asides, "Paper has a grain direction.", point])
    short = condensed(draft, 140)
    assert len(short) <= 140
    assert short.startswith("The board warped overnight.") and short.endswith(point)
    assert condensed(draft, len(draft)) == draft
