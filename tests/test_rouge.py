import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from byline.text.rouge import KINDS, rouge

ENGLISH = st.lists(st.sampled_from(["Bees", "bee", "running", "runs", "it's", "3.5", "café", "—", "🐝", "the"])).map(
    " ".join
)


@given(ENGLISH, ENGLISH)
def test_english_equals_rouge_score(output, reference):
    theirs = RougeScorer(list(KINDS), use_stemmer=True).score(reference, output)
    assert rouge([output], [reference]) == pytest.approx({kind: 100 * theirs[kind].fmeasure for kind in KINDS})


def test_chinese_counts_characters_and_keeps_english_words_whole():
    assert rouge(["达拉斯美食！"], ["达拉斯美食"]) == dict.fromkeys(KINDS, 100)
    # Three of four tokens are shared, and one of three pairs.
    assert rouge(["我爱Dallas了"], ["我恨dallas了"]) == pytest.approx({"rouge1": 75, "rouge2": 100 / 3, "rougeL": 75})
