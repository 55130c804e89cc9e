import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from byline import Post
from byline.bios.accounts import AccountReader
from byline.bios.history import History
from byline.bios.network import BioModel
from byline.bios.selection import cut_to_fit, ranked_shortlist, shortlist
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.posts import evenly_spread


def at_angles(*degrees):
    return np.array([[math.cos(math.radians(angle)), math.sin(math.radians(angle))] for angle in degrees])


def test_algorithm_1_recomputes_the_mean_over_the_posts_that_remain():
    # Post 2 is the most central, and takes 0 and 1 with it. Over all the posts, 3 would be next; over those that
    # remain, 4 lies in the middle, and takes both of its neighbours.
    vectors = at_angles(0, 10, 30, 90, 120, 150, 5)
    assert shortlist(vectors @ vectors.T, 0.8) == [2, 4]


def test_a_post_exactly_at_the_threshold_stays():
    similarity = np.array([[1.0, 0.75, 0.25], [0.75, 1.0, 0.0], [0.25, 0.0, 1.0]])
    assert shortlist(similarity, 0.75) == [0, 1, 2]
    assert shortlist(similarity, 0.7) == [0, 2]


def test_the_shortlist_is_ranked_over_all_the_posts():
    # Algorithm 1 picks 3, then 5 from the three that remain, then 4. But 4 is nearer to the whole history than 5 is.
    vectors = at_angles(0, 2, 4, 20, 100, 170, 200)
    assert shortlist(vectors @ vectors.T, 0.8) == [3, 5, 4]
    assert ranked_shortlist(vectors, 0.8) == [3, 4, 5]


@given(st.lists(st.integers(0, 359), min_size=1, max_size=20))
def test_the_shortlist_covers_every_post_and_repeats_none(angles):
    similarity = at_angles(*angles) @ at_angles(*angles).T
    chosen = shortlist(similarity, 0.8)
    assert (similarity[chosen].max(0) > 0.8).all()
    assert (np.triu(similarity[chosen][:, chosen], 1) <= 0.8).all()


def test_the_cut_counts_separators():
    assert cut_to_fit([2, 0, 1], [4, 1, 5], room=10) == [2, 0]
    assert cut_to_fit([2, 0, 1], [4, 1, 5], room=9) == [2]
    assert cut_to_fit([2, 0, 1], [4, 1, 5], room=3) == [2]


def test_the_pool_spans_the_history_and_ends_on_the_newest_post():
    assert evenly_spread([str(number) for number in range(1000)], 4) == ["249", "499", "749", "999"]


def test_a_very_long_history_keeps_the_shares_of_its_words():
    uses = History.of([Post("honey")] * 24_000 + [Post("boats")] * 6_000).uses
    assert uses == {"honey": 8_000, "boats": 2_000}


def test_the_encoder_reads_posts_in_time_order_and_the_prompt_counts_towards_its_positions(backbones):
    settings = BioSettings(backbone=backbones["bart"], plan=False, selection=False, source_tokens=16)
    model = BioModel(settings, ["hive", "sail"]).eval()
    texts = {"2026-01-03": "flour oven crust", "2026-01-01": "hive honey queen", "2026-01-02": "sail mast tide"}
    account = AccountReader(settings, model.backbone.tokens, "int8")(
        History.of(Post(text, time=time) for time, text in texts.items())
    )
    assert model.backbone.tokens.decode(account.source) == "sail mast tide flour oven crust"
    assert model.encode([account])[0][0].shape == (16, 32)
    assert account.history.uses["hive"] == 1


def test_exported_embeddings_equal_pytorchs_whatever_the_padding(backbones):
    texts = ["hive", "sail mast harbour tide anchor keel", "flour oven"]
    fast, exact = (SentenceEncoder(backbones["sentences"], precision, 128) for precision in ("int8", "float32"))
    np.testing.assert_allclose(fast(texts), np.concatenate([exact([text]) for text in texts]), atol=1e-5)
    assert not np.allclose(*fast(texts[:2]), atol=1e-2)
