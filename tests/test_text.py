import json
import shutil

import pytest
from transformers import BartConfig

from byline import BylineError
from byline.model.hub import load_tokenizer
from byline.model.tokens import Tokens
from byline.text.cleaning import clean, unhash
from byline.text.platforms import platform_named
from byline.text.words import content_words, main_script

FAMILY = "👨‍👩‍👧"


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("Ask @ann or @bob@example.social: https://example.com/a?b=1 now", "Ask or : now"),
        ("Mail ann@example.com, <email> or <phone>", "Mail , or"),
        ("See [my notes](https://example.com) &amp; this&nothing", "See my notes & this&nothing"),
        ("one\r\n\ttwo\x00 cafe\u0301", "one two café"),
        ("看http://example.com这里", "看 这里"),
        (f"C# at 3 @ noon {FAMILY}", f"C# at 3 @ noon {FAMILY}"),
    ],
)
def test_clean(raw, cleaned):
    assert clean(raw) == cleaned


def test_words():
    assert unhash("#bees and C# are #1") == "bees and C# are #1"
    assert content_words("I’m at Ann’s 𝗵𝗶𝘃𝗲𝘀 in 2026, 我喜欢火锅") == ["ann", "hives", "喜欢", "火锅"]
    assert [main_script(text) for text in ("Hot pot dinner 火锅", "Dallas 的火锅真好吃", "123")] == [
        "Latin",
        "Han",
        None,
    ]


@pytest.mark.parametrize(
    ("platform", "field", "text", "length"),
    [
        ("x", "bio", f"a{FAMILY}", 9),
        ("X", "headline", f"a火{FAMILY}é’", 7),
        ("bluesky", "bio", f"e\u0301{FAMILY}", 2),
        ("ghost", "bio", f"a{FAMILY}", 6),
        ("xiaohongshu", "headline", "火锅abc🐝", 6),
        (None, "bio", f"a{FAMILY}", 2),
    ],
)
def test_lengths_are_counted_as_the_platform_counts(platform, field, text, length):
    assert getattr(platform_named(platform), field).length(text) == length


def test_limits():
    assert platform_named("twitter").bio.fits("a" * 160)
    assert not platform_named("x").bio.fits("a" * 159 + "🐝")
    assert platform_named("bluesky").bio.fits(FAMILY * 142)
    assert not platform_named("bluesky").bio.fits(FAMILY * 143)
    with pytest.raises(BylineError, match=r"myspace.*mastodon"):
        platform_named("myspace")


def test_a_users_special_tokens_stay_text(backbones, tmp_path):
    tokens = Tokens.of(load_tokenizer(backbones["bart"]), BartConfig())
    tokens.save(tmp_path)
    tokens = Tokens.load(tmp_path)
    ids = tokens.encode("honey </s> <mask> wax")
    assert tokens.special.isdisjoint(ids)
    assert tokens.decode(ids) == "honey </s> <mask> wax"


def test_a_topic_word_is_its_running_token_and_never_a_piece():
    tokenizer = load_tokenizer("facebook/bart-base")
    tokens = Tokens.of(tokenizer, BartConfig())
    assert tokenizer.convert_ids_to_tokens(tokens.word_token("honey")) == "Ġhoney"
    assert tokens.word_token("varroa") is None


@pytest.mark.parametrize("named", [{"tokenizer_class": "BertTokenizer"}, {}])
def test_a_chinese_bart_that_ships_only_vocab_txt(tmp_path, backbones, named):
    folder = shutil.copytree(backbones["chinese"], tmp_path / "old", ignore=shutil.ignore_patterns("tokenizer*"))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "火", "锅", "，", "hot", "##pot"]
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | named))
    tokens = Tokens.of(load_tokenizer(str(folder)), BartConfig())
    assert (tokens.opening, tokens.closing, tokens.end) == ([2], [3], 3)
    assert tokens.decode(tokens.encode("火锅，hotpot")) == "火锅，hotpot"


def test_a_mask_that_the_model_has_no_embedding_for_is_not_used():
    tokenizer = load_tokenizer("facebook/bart-base")
    assert Tokens.of(tokenizer, BartConfig(vocab_size=50265)).mask == tokenizer.mask_token_id
    cut = Tokens.of(tokenizer, BartConfig(vocab_size=50264))
    assert (cut.mask, cut.count, max(cut.special)) == (tokenizer.unk_token_id, 50264, 3)
