import asyncio
import json
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx2
import pytest
import schemathesis
from exports import EXPORTS, zipped
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import positive_data_acceptance
from serving import served

import byline
from byline.server import guard
from byline.server.app import create_app
from byline.server.batcher import Batcher
from byline.server.guard import MOST_JSON_BYTES, Rules
from byline.server.run import rules_for
from byline.text import memory

DRAFT = "Swarms leave in May, so I keep a spare hive ready beside the shed."
TOKEN = "a-long-test-token"


@pytest.fixture(scope="module")
def client(server):
    with httpx2.Client(base_url=server, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def writer():
    return byline.Writer()


def local(writer, **rules):
    return TestClient(create_app(writer, Rules(**rules)), base_url="http://localhost")


def as_json(suggestions):
    return {"suggestions": list(map(asdict, suggestions))}


def test_the_api_answers_as_python_does(client, writer, examples):
    posts, history = (byline.read(examples / name) for name in ("posts.csv", "blog.jsonl"))
    rows = [{"body": post.text, "created_at": post.time.isoformat(), "id": 7} for post in posts]
    options = {"platform": "x", "n": 2, "avoid": ["baking"]}
    assert client.post("/v1/bios", json={"posts": rows, **options}).json() == as_json(writer.bios(posts, **options))
    titles = [post.title for post in history]
    asked = {"draft": (examples / "draft.md").read_text(), "history": titles}
    with_trends = client.post("/v1/headlines", json=asked).json()
    assert with_trends == as_json(writer.headlines(**asked, trends=examples / "trends.csv"))
    assert (
        client.post("/v1/headlines", json=asked | {"trends": []}).json()
        == as_json(writer.headlines(**asked))
        != with_trends
    )


def test_concurrent_callers_share_batches_and_get_what_each_would_alone(client):
    bodies = [
        {"draft": f"{DRAFT} That makes {count}.", "history": [f"Log {count}: {word}" for word in "abc"]}
        for count in range(5)
    ]
    bodies += [{"draft": DRAFT, "n": 1}, {"draft": "..."}]
    alone = [client.post("/v1/headlines", json=body).json() for body in bodies]
    with ThreadPoolExecutor(len(bodies)) as pool:
        assert list(pool.map(lambda body: client.post("/v1/headlines", json=body).json(), bodies)) == alone
    metrics = dict(line.rsplit(" ", 1) for line in client.get("/metrics").text.splitlines() if line[0] != "#")
    assert float(metrics["byline_batch_size_sum"]) > float(metrics["byline_batch_size_count"])
    assert float(metrics['byline_requests_total{route="/v1/headlines",status="422"}']) >= 2


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"draft": DRAFT, "trends": "examples/trends.csv"}, "trends: Input should be a valid list"),
        ({"draft": DRAFT, "history": "examples/blog.jsonl"}, "history: Input should be a valid list"),
        ({"draft": DRAFT, "model": "facebook/bart-base"}, "model: Extra inputs"),
        ({"draft": DRAFT, "history": [{"title": "Secret", "visibility": "private"}]}, "history.0.visibility"),
        ({"draft": DRAFT, "history": ["a"] * 10_001}, "at most 10000"),
        ({"draft": DRAFT, "n": 0}, "n: Input should be"),
        ({"draft": DRAFT, "at": "soon"}, "is not a date"),
        ({"draft": DRAFT, "at": "0001-01-01T00:00+05:00"}, "edge of the calendar"),
        ({"draft": DRAFT, "platform": "myspace"}, "no platform called"),
        ({"draft": " "}, "draft is empty"),
        ([], "must be a JSON object"),
    ],
)
def test_an_invalid_request_gets_422_and_one_message(client, body, message):
    answer = client.post("/v1/headlines", json=body)
    assert (answer.status_code, message in answer.json()["detail"]) == (422, True), answer.text


def test_a_body_over_the_limit_gets_413_whether_or_not_it_declares_its_length(writer):
    blocks = [b" " * 10**6] * (MOST_JSON_BYTES // 10**6 + 1)
    headers = {"content-type": "application/json"}
    with local(writer) as client:
        assert [
            client.post("/v1/bios", content=body, headers=headers).status_code
            for body in (b"".join(blocks), iter(blocks))
        ] == [413, 413]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1"}, 200),
        ({"host": "[::1]:1", "origin": "http://[::1]:1"}, 200),
        ({"host": "elsewhere.test"}, 403),
        ({"host": "127.0.0.1.elsewhere.test"}, 403),
        ({"origin": "http://elsewhere.test"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:2"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers, status):
    assert client.get("/v1/platforms", headers=headers).status_code == status


def test_another_address_needs_a_token(run, writer):
    assert run("serve", "--host", "0.0.0.0")[::2] == (
        2,
        "byline: Others could reach 0.0.0.0, so it needs a token. Set BYLINE_TOKEN to a long, random one.\n",
    )
    assert "8 ASCII" in run("serve", "--token", "short")[2]
    with TestClient(create_app(writer, rules_for("0.0.0.0", TOKEN, 4)), base_url="http://byline.test") as client:
        statuses = [client.get(path).status_code for path in ("/", "/healthz", "/metrics", "/v1/platforms")]
        assert statuses == [200, 200, 401, 401]
        for token, status in ((TOKEN, 200), (TOKEN + "x", 401)):
            assert client.get("/v1/platforms", headers={"authorization": f"Bearer {token}"}).status_code == status


def test_a_port_in_use_gets_a_message(run, server):
    status, _, err = run("serve", "--port", server.rpartition(":")[2])
    assert (status, "another --port" in err) == (2, True)


class Blocked:
    """A writer that answers only once it is released."""

    def __init__(self):
        self.entered, self.released = threading.Event(), threading.Event()

    def fill_from(self, _, batch):
        self.entered.set()
        self.released.wait(20)
        if any("fail" in asked.draft for asked in batch):
            raise ValueError(batch[0].draft)
        return [[]] * len(batch)


def test_a_full_queue_answers_503_and_then_recovers():
    blocked = Blocked()
    with local(blocked, queue=1) as client, ThreadPoolExecutor(1) as pool:
        first = pool.submit(client.post, "/v1/headlines", json={"draft": DRAFT})
        assert blocked.entered.wait(20)
        refused = client.post("/v1/headlines", json={"draft": DRAFT})
        assert (refused.status_code, refused.headers["retry-after"], client.get("/healthz").status_code) == (
            503,
            "1",
            200,
        )
        blocked.released.set()
        assert first.result().status_code == client.post("/v1/headlines", json={"draft": DRAFT}).status_code == 200


def test_a_client_that_stops_sending_loses_its_place(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS_OF_SILENCE", 0.01)
    with pytest.raises(Exception, match="408"):
        asyncio.run(guard._limited(lambda: asyncio.sleep(20), 100)())


def test_a_fault_is_logged_without_the_post(caplog):
    (blocked := Blocked()).released.set()
    with local(blocked) as client:
        answer = client.post("/v1/headlines", json={"draft": "fail my secret"})
    assert (answer.status_code, "ValueError" in caplog.text, "secret" in caplog.text + answer.text) == (
        500,
        True,
        False,
    )


def test_one_items_fault_is_not_the_answer_to_its_batch():
    async def answers():
        batcher = Batcher(lambda items: [1 / item for item in items])
        running = asyncio.create_task(batcher.run())
        found = await asyncio.gather(*map(batcher.submit, (1, 0, 2)), return_exceptions=True)
        running.cancel()
        return found

    one, fault, half = asyncio.run(answers())
    assert (one, type(fault), half) == (1, ZeroDivisionError, 0.5)


def test_no_cache_keeps_a_callers_text(writer):
    def kept():
        return sum(cached.cache_info().currsize for known in memory._caches if (cached := known()))

    asked = {"draft": DRAFT, "history": ["My first swarm", "A wet spring"]}
    writer.headlines(**asked)
    assert kept() > 0
    with local(writer) as client:
        assert client.post("/v1/headlines", json=asked).status_code == 200
    assert kept() == 0


@pytest.mark.parametrize("name", EXPORTS)
def test_an_uploaded_export_gives_its_public_posts(client, name):
    export = EXPORTS[name]
    reading = client.post("/v1/sources", params={"name": "export.zip"}, content=zipped(export.files)).json()
    assert reading["read"] == len(export.posts)
    if len(reading["authors"]) <= 1:
        assert sorted(post["text"] for post in reading["posts"]) == sorted(post.text for post in export.posts)


def test_an_uploads_name_leads_to_no_file_and_authors_are_never_mixed(client, examples):
    table = b"author,text\nann,Bees\nbob,Boats\n"
    params = {"name": str(examples / "posts.csv")}
    mixed = client.post("/v1/sources", params=params, content=table).json()
    assert (mixed["posts"], mixed["authors"]) == ([], {"ann": 1, "bob": 1})
    assert client.post("/v1/sources", params=params | {"author": "bob"}, content=table).json()["posts"] == [
        {"author": "bob", "text": "Boats"}
    ]
    assert client.post("/v1/sources", params=params).status_code == 422


def test_the_pages_examples_are_the_projects(client, examples):
    shipped = client.get("/page/examples.json").json()
    posts = [*byline.read(examples / "posts.csv"), *byline.read(examples / "blog.jsonl")]
    assert [byline.Post(**row) for row in shipped["posts"]] == posts
    assert [byline.Post(**row) for row in shipped["trends"]] == byline.read(examples / "trends.csv")
    assert shipped["draft"].split() == (examples / "draft.md").read_text().split()


def test_a_signal_stops_it_after_the_request_in_hand_and_nothing_is_logged():
    body = json.dumps({"draft": DRAFT, "focus": "secretword"}).encode()
    with served() as (url, process), socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as caller:
        caller.sendall(b"POST /v1/headlines HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n")
        caller.sendall(b"expect: 100-continue\r\ncontent-length: %d\r\n\r\n" % len(body))
        assert caller.recv(100).startswith(b"HTTP/1.1 100")
        process.send_signal(signal.SIGTERM)
        time.sleep(0.3)
        caller.sendall(body)
        assert caller.recv(100).startswith(b"HTTP/1.1 200")
        assert (process.wait(30), process.stderr.read()) == (0, "Stopped.\n")


def test_every_operation_keeps_to_its_description(server):
    operations = [found.ok() for found in schemathesis.openapi.from_url(f"{server}/openapi.json").get_all_operations()]
    assert len(operations) == 6
    for operation in operations:

        @given(st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode))
        @settings(max_examples=30, suppress_health_check=list(HealthCheck))
        def check(case):
            # No schema can say which histories are too thin for a bio.
            case.call_and_validate(excluded_checks=[positive_data_acceptance])

        check()
