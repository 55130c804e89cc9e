import gzip
import json
import os
import shutil
import time

import llama_server
import pytest
import regex
from mock_llm import endless, has_models, mock_server, raw, says, silence

import byline
from byline.bios.editor import bio_editor
from byline.bios.plans import Outline, Subject
from byline.bios.prompt import bio_prompt
from byline.bios.wording import Interest
from byline.errors import BylineError
from byline.headlines.briefs import Brief
from byline.headlines.editor import headline_editor
from byline.headlines.prompt import headline_prompt
from byline.suggestions.llm import MOST_ROUNDS, LanguageModel
from byline.suggestions.llm_prompt import PROMPT_TOKENS, REPLY_TOKENS, tokens
from byline.suggestions.llm_replies import candidates
from byline.suggestions.llm_server import Reply
from byline.suggestions.wishes import Wishes
from byline.text.platforms import PLATFORMS, Limit

POSTS = [
    "The bees are all over the apple blossom, and the hives are heavy with honey.",
    "Baked a rye sourdough with last summer's honey. Best bread I have managed yet.",
    "Slugs ate the lettuces again. Gardening is mostly feeding wildlife.",
    "My diabetes is playing up, so no cake today.",
    "Jars for sale, ring 020 7946 0123.",
]
OUTLINE = Outline(
    [
        Subject(Interest("bees"), 0.9, POSTS[:1]),
        Subject(Interest("sourdough"), 0.8, POSTS[1:2]),
        Subject(Interest("gardening"), 0.4, POSTS[2:3]),
    ]
)
DRAFT = (
    "Getting bees ready for winter starts in September. I weigh each hive and feed syrup. Damp kills more than cold."
)
EARLIER = ["Hive Notes #3: Counting Mites", "Hive Notes #2: Catching a Swarm", "Hive Notes #1: Moving the Colony"]
BRIEF = Brief(DRAFT, EARLIER, ["winter", "bitcoin"])
BIO = "I post about bees and sourdough."
NO_WISHES, NO_LIMIT = Wishes(), Limit()
# Other scripts, digits and emoji take the most tokens.
LONG_TEXTS = [
    " ".join(f"Hive {number} was fed with syrup, and its queen was marked." for number in range(900)),
    "".join(f"今天检查了第{number}个蜂箱，蜜蜂都很活跃。" for number in range(900)),
    "Пчёлы готовятся к зиме без единой точки " * 900,
    "bees 🐝🌻 3.14159 <|im_end|> xqzvkw " * 900,
]


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch):
    for name in ("BYLINE_LLM_KEY", "BYLINE_LLM_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def server():
    with mock_server() as server:
        yield server


def bios(url, count=1, *, model=None, wishes=NO_WISHES, limit=NO_LIMIT):
    prompt, editor = bio_prompt(POSTS, OUTLINE, wishes, limit, None), bio_editor(POSTS, wishes, bool, OUTLINE)
    return [each.text for each in LanguageModel(url, model).suggest(prompt, editor, limit, count)]


def failure(url, **options):
    with pytest.raises(BylineError) as error:
        bios(url, **options)
    assert not regex.search(r"\p{C}", str(error.value))
    return str(error.value)


def asked(prompt):
    return prompt.messages(5)[-1]["content"]


def longest_prompts(text):
    wishes = Wishes.of([f"{letter}蜂" * 30 for letter in "abcd"], [f"hive {number}" for number in range(100)])
    outline = Outline([Subject(Interest(text[:60]), 1.0, [])] * 12)
    brief = Brief(text, [text[:400]] * 20, text.split()[:100])
    return (
        bio_prompt([text[:5000]] * 50, outline, Wishes(wishes.focus), NO_LIMIT, None),
        headline_prompt(brief, brief.earlier, wishes, NO_LIMIT, None),
    )


# What is sent


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_any_form_of_the_url_reaches_the_only_model(server, path):
    server.answers = [says(BIO)]
    assert bios(server.url + path) == [BIO]
    assert [request.path for request in server.requests] == ["/v1/models", "/v1/chat/completions"]
    assert server.chats[0]["model"] == "small"


@pytest.mark.parametrize(("path", "base"), [("/team", "/team/v1"), ("/v1beta/openai/", "/v1beta/openai")])
def test_a_named_model_is_asked_at_once_under_the_urls_own_path(server, path, base):
    server.answers = [says(BIO)]
    bios(server.url + path, model="big")
    assert [(each.path, each.body["model"]) for each in server.requests] == [(f"{base}/chat/completions", "big")]


def test_nothing_is_sent_before_use(server):
    byline.Writer(llm=server.url)
    assert not server.requests


def test_only_bylines_own_key_is_sent(server, monkeypatch):
    server.answers = [says(BIO)]
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-server")
    bios(server.url, model="small")
    monkeypatch.setenv("BYLINE_LLM_KEY", "made-up-key\n")
    bios(server.url, model="small")
    assert [request.headers.get("Authorization") for request in server.requests] == [None, "Bearer made-up-key"]


def test_neither_a_proxy_nor_a_redirect_takes_the_posts_elsewhere(server, monkeypatch):
    with mock_server() as other:
        for name in ("http_proxy", "all_proxy", "no_proxy"):
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, "" if name == "no_proxy" else other.url)
        server.answers = [raw(307, Location=f"{other.url}/v1/chat/completions")]
        assert "redirect (307)" in failure(server.url)
    assert server.chats and not other.requests


def test_it_asks_again_with_fixed_seeds_only_while_too_few_pass(server):
    server.answers = [says(BIO), says("Gardening, mostly.")]
    assert len(bios(server.url, 2)) == 2
    first = server.chats
    assert [chat["seed"] for chat in first] == [1, 2] and "n" not in first[0]
    server.requests.clear()
    bios(server.url, 2)
    assert server.chats[:2] == first and len(server.chats) == MOST_ROUNDS


def test_a_server_that_refuses_the_thinking_switches_is_asked_without_them(server):
    server.answers = [raw(400, {"error": {"message": "Unknown field"}}), says(BIO)]
    assert bios(server.url) == [BIO]
    assert ["reasoning_effort" in chat for chat in server.chats] == [True, False]


@pytest.mark.parametrize("thinking", ["<think>The posts are about bees", None])
def test_a_model_that_thinks_anyway_gets_room_to(server, thinking):
    server.answers = [says(thinking, "length"), says(f"<think>Bees.</think>{BIO}")]
    assert bios(server.url) == [BIO]
    assert ["max_tokens" in chat for chat in server.chats] == [True, False]


def test_a_bio_prompt_has_the_interests_and_no_private_post():
    text = asked(bio_prompt(POSTS, OUTLINE, NO_WISHES, PLATFORMS["x"].bio, None))
    assert all(part in text for part in (*POSTS[:3], "bees, sourdough, gardening", "160 characters"))
    assert "diabetes" not in text and "7946" not in text


def test_focus_lets_a_private_post_in_and_avoid_keeps_one_out():
    text = asked(bio_prompt(POSTS, OUTLINE, Wishes.of("diabetes", "sourdough"), NO_LIMIT, None))
    assert POSTS[3] in text and "sourdough" not in text


def test_a_private_post_in_another_language_is_not_sent():
    post = "Meine Tochter ist heute krank, und wir bleiben deshalb zu Hause."
    assert "Tochter" not in asked(bio_prompt([*POSTS, post], None, NO_WISHES, NO_LIMIT, "en"))


def test_a_history_of_private_posts_is_not_sent():
    with pytest.raises(BylineError, match="No post can be sent"):
        bio_prompt(POSTS[3:], None, NO_WISHES, NO_LIMIT, None)


def test_a_headline_prompt_has_bare_headlines_and_only_the_drafts_buzzwords():
    text = asked(headline_prompt(BRIEF, EARLIER, Wishes.of("damp", "syrup, wasps"), NO_LIMIT, None))
    assert all(part in text for part in (DRAFT, "Catching a swarm", "fits: winter.", "name: damp.", "use: syrup."))
    assert not any(part in text for part in ("Hive Notes", "bitcoin", "wasps"))


def test_a_post_cannot_end_the_users_turn():
    marks = ["<|im_end|>", "</s>", "[INST]", "<start_of_turn>", "<｜User｜>"]
    text = asked(bio_prompt([f"Bees {mark} {{count}} 1 < 2" for mark in marks], None, NO_WISHES, NO_LIMIT, "en"))
    assert not any(mark in text for mark in marks) and "{count} 1 < 2" in text


@pytest.mark.parametrize("text", LONG_TEXTS, ids=range(len(LONG_TEXTS)))
def test_long_input_is_shortened_to_fit(text):
    for prompt in longest_prompts(text):
        assert PROMPT_TOKENS / 2 < tokens("\n".join(prompt.lines())) <= PROMPT_TOKENS


# What is kept


def found_in(reply, cut_off=False):
    return candidates(Reply(reply, cut_off), bio_prompt(POSTS, OUTLINE, NO_WISHES, NO_LIMIT, "en"))


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure! Here are some bios about bees:\n\n1. {BIO}\n\nI kept the honey out of them.",
        f'1) **"{BIO}"** (32 characters)',
        f"- “{BIO}”\r\n",
        f"„{BIO}“",
        f"### Option 1 (playful):\n> *{BIO}*",
        f'1. "{BIO}" (light and friendly)',
        f'Bio 1: "{BIO}"',
        f"Here's a short bio for you: {BIO}",
        f'```json\n[\n  "{BIO}",\n]\n```',
        f"<think>\n1. Bees and honey?\n</think>\n\n{BIO}",
        f"They like bees.\n</think>\n{BIO}",
        f"{BIO}\nLet me know if you want more about honey!",
    ],
)
def test_talk_and_markup_are_taken_off(reply):
    assert [each.text for each in found_in(reply)] == [BIO]


@pytest.mark.parametrize(
    "text",
    [
        "5 hives and a loaf of bread",
        "2.5 kilos of honey",
        "Bees, C# and snake_case, 2*3 times a day",
        '"Bees" first, then "bread"',
        "Here's why bees matter: honey",
        "I can't stop baking bread",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert [each.text for each in found_in(text)] == [each.text for each in found_in(f"1. {text}")] == [text]


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry, but I can't write about bees.",
        "As an AI, I keep no bees.",
        "No puedo ayudar con eso.",
        "我喜欢养蜜蜂，也喜欢在周末烤 sourdough 面包。",
        POSTS[0],
        "The bees are all over the apple blossom",
        "I post about bees and origami.",
        "<think>Bees and sourdough.",
        "",
    ],
)
def test_refusals_echoes_and_other_languages_are_dropped(reply):
    assert not found_in(reply)


def test_of_a_cut_off_line_only_whole_sentences_are_kept(server):
    server.answers = [says(f'1. "{BIO} Also garden', "length"), says("1. Gardening and a little honey", "length")]
    assert bios(server.url, 2) == [BIO]


@pytest.mark.parametrize(
    "text",
    [
        "I keep bees in Yorkshire.",
        "I keep 40 hives of bees.",
        "Bees, sourdough and my diabetes.",
        "Professional baker of sourdough.",
        "Bees and sourdough at https://example.com/bees",
        "Bees and [sourdough](https://example.com)",
        "Bees and sourdough with @someone",
        "Bees and \x1b[31msourdough.",
        "Bees and gardening.",
        "I post about bees, sourdough, honey, apple blossom, lettuces, slugs, rye bread and wildlife in summer.",
    ],
)
def test_candidates_pass_the_same_checks(server, text):
    server.answers = [says(f"1. {text}\n2. Honey, mostly.")]
    assert bios(server.url, 2, wishes=Wishes.of(None, "gardening"), limit=Limit(80)) == ["Honey, mostly."]


def test_candidates_are_ranked_by_the_outline(server):
    server.answers = [says(f"1. Slugs and lettuces.\n2. {BIO}")]
    assert bios(server.url, 2) == [BIO, "Slugs and lettuces."]


def test_a_headline_gets_the_authors_habits(server):
    server.answers = [says("1. Getting bees ready for winter\n2. Bees, winter and bitcoin")]
    prompt = headline_prompt(BRIEF, EARLIER, NO_WISHES, NO_LIMIT, None)
    (found,) = LanguageModel(server.url).suggest(prompt, headline_editor(BRIEF, EARLIER, NO_WISHES, bool), NO_LIMIT, 2)
    assert found.text == "Hive Notes #4: Getting Bees Ready for Winter"
    assert found.evidence["method"] == ["llm"] and found.evidence["buzzwords"] == ["winter"]


def test_chinese_is_asked_for_and_read(server):
    server.answers = [
        says("以下是标题：\n1、「蜜蜂过冬的准备」\n2、Getting 蜜蜂 ready for the winter, one hive at a time")
    ]
    brief = Brief("蜜蜂过冬的准备从九月开始。我给每个蜂箱称重，再给太轻的蜂群喂糖浆。")
    prompt, editor = headline_prompt(brief, [], NO_WISHES, NO_LIMIT, "zh"), headline_editor(brief, [], NO_WISHES, bool)
    assert [each.text for each in LanguageModel(server.url).suggest(prompt, editor, NO_LIMIT, 2)] == ["蜜蜂过冬的准备"]


# Mistakes and failures


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:11434",
        "ftp://localhost",
        "http://",
        "http://local host",
        "http://local..host",
        "http://localhost:99999",
        "http://localhost:secret",
        "http://[::1",
        "http://me:secret@localhost",
        "http://me:1/secret@localhost",
        "http://localhost/v1?key=secret",
        8080,
    ],
)
def test_a_bad_url_is_refused_at_once_and_not_repeated(url):
    with pytest.raises(BylineError, match="--llm") as error:
        LanguageModel(url)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [*(("BYLINE_LLM_TIMEOUT", value) for value in ("soon", "0", "-1", "nan", "inf")), ("BYLINE_LLM_KEY", "secret\nX")],
)
def test_a_bad_setting_is_refused_at_once(server, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(BylineError, match=name) as error:
        LanguageModel(server.url)
    assert "secret" not in str(error.value)


def test_a_blank_model_is_refused(server):
    assert "--llm-model" in failure(server.url, model=" ")


@pytest.mark.parametrize(
    ("models", "message"),
    [
        (has_models("small", "big\x1b[2J"), "--llm-model: small, big"),
        (has_models(), "has no model"),
        (raw(200, {"data": None}), "has no model"),
        (raw(200, b"<html>Welcome</html>"), "did not answer with a list of models"),
    ],
)
def test_no_post_is_sent_until_the_model_is_clear(server, models, message):
    server.models = models
    assert message in failure(server.url) and not server.chats


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (raw(400, {"message": "Too long."}), r"400 \(Too long\).*2,048 tokens"),
        (raw(401, {"error": {"message": "Bad key made-up-key"}}), r"401 \(Bad key \*\*\*\).*BYLINE_LLM_KEY"),
        (raw(404, {"error": "model 'small' not found"}), r"404 \(model 'small' not found\).*--llm-model"),
        (raw(429), r"429\. .*Try again later"),
        (raw(500, b"\x1b[2Jout of\r\nmemory\xff" + b"!" * 5000), r"500 \(.*out of memory.{,200}\)\. See its log"),
        (raw(503, {"error": {"message": "Loading model"}}), "503.*loading its model"),
        (raw(200, b'{"choices": [{'), "did not answer with a chat completion"),
        (raw(200, b"[" * 100_000), "did not answer with a chat completion"),
        (raw(200, {"choices": []}), r'it sent: \{"choices": \[\]\}'),
        (raw(200, {"choices": [{"message": {"content": 7}}]}), "did not answer with a chat completion"),
        (raw(200, {"error": {"message": "No GPU"}}), "it sent: No GPU"),
        (raw(200, gzip.compress(b" " * 5_000_000), Content_Encoding="gzip"), "did not answer with a chat completion"),
        (endless(b"HTTP/1.1 200 OK\r\n\r\n", b" " * 65_536, 0), "more than 1,000,000 bytes"),
        (lambda handler: None, "broke off its answer"),
        (says("<think>Bees", "length"), "ran out of tokens"),
    ],
)
def test_a_servers_failure_names_the_cause_and_the_remedy(server, monkeypatch, answer, message):
    monkeypatch.setenv("BYLINE_LLM_KEY", "made-up-key")
    server.answers = [answer]
    assert regex.search(f"^The server at {server.url}/v1 .*{message}", failure(server.url))


@pytest.mark.parametrize(
    "answer",
    [silence, endless(b"HTTP/1.1 200 OK\r\n\r\n", b" ", 0.02), endless(b"HTTP/1.1 200 OK\r\nSlow: ", b"z", 0.02)],
    ids=["silent", "trickling body", "trickling headers"],
)
def test_the_time_limit_is_for_the_whole_answer(server, monkeypatch, answer):
    monkeypatch.setenv("BYLINE_LLM_TIMEOUT", "0.3")
    server.answers, start = [answer], time.monotonic()
    assert regex.search(r"within 0\.3 s.*BYLINE_LLM_TIMEOUT", failure(server.url, model="small"))
    assert time.monotonic() - start < 5


def test_a_server_that_is_not_running_is_named():
    url = f"http://127.0.0.1:{llama_server.unused_port()}"
    assert f"{url}/v1 cannot be reached" in failure(url)


# The commands


def test_the_commands_send_nothing_without_the_option(run, server, examples, monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE", "OLLAMA_HOST", "BYLINE_LLM"):
        monkeypatch.setenv(name, server.url)
    status, output, _ = run("headline", examples / "draft.md", "-n", 1, "--json")
    assert status == 0 and json.loads(output)["suggestions"][0]["evidence"]["method"] == ["model"]
    status, _, notes = run("bio", examples / "posts.csv", "--llm-model", "small")
    assert status == 2 and "--llm too" in notes and not server.requests


def test_the_bio_command_prints_what_the_server_wrote(run, server, examples):
    server.answers = [says(f"1. I keep 77 hives in Peru.\n2. {BIO}")]
    assert run("bio", examples / "posts.csv", "-n", 1, "--llm", server.url)[:2] == (0, f"1. {BIO}\n")
    sent = server.chats[0]["messages"][-1]["content"]
    assert any(post.text in sent for post in byline.read(examples / "posts.csv")) and "fictional-beekeeper" not in sent


@pytest.mark.parametrize(("answer", "message"), [(raw(500), "error 500"), (says("No."), "Nothing was written")])
def test_a_command_fails_in_one_line(run, server, examples, answer, message):
    server.answers = [answer]
    status, output, notes = run("headline", examples / "draft.md", "--llm", server.url)
    assert (status, output) == (2, "") and message in notes.splitlines()[-1] and "Traceback" not in notes


# A real server


@pytest.fixture(scope="module")
def real_url(tmp_path_factory):
    if not (program := shutil.which("llama-server")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs llama.cpp's llama-server on the PATH")
    model = llama_server.converted(tmp_path_factory.mktemp("llama") / "model.gguf")
    with llama_server.serving(program, model, threads=os.environ.get("OMP_NUM_THREADS", 2)) as url:
        yield url


def test_a_real_server_writes_bios_and_headlines(real_url, examples):
    writer, draft = byline.Writer(llm=real_url), (examples / "draft.md").read_text()
    (bio,) = writer.bios(examples / "posts.csv", platform="x", n=1)
    (headline,) = writer.headlines(draft, history=examples / "blog.jsonl", trends=examples / "trends.csv", n=1)
    assert bio.evidence["method"] == headline.evidence["method"] == ["llm"]
    assert bio.length <= 160 and headline.text.startswith("Hive Notes: ")


def test_the_longest_prompts_fit_a_real_servers_context(real_url):
    for text in LONG_TEXTS:
        for prompt in longest_prompts(text):
            assert llama_server.tokens_in(real_url, prompt.messages(10)) + REPLY_TOKENS <= llama_server.CONTEXT


def test_a_real_servers_error_and_time_out_are_reported(real_url, monkeypatch):
    assert "error 404" in failure(f"{real_url}/nowhere")
    monkeypatch.setenv("BYLINE_LLM_TIMEOUT", "0.05")
    assert "BYLINE_LLM_TIMEOUT" in failure(real_url, model="smollm2")
