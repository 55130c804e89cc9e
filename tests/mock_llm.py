"""A stand-in for an OpenAI-compatible server, on loopback, that records what it is sent."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict | None


def raw(status, body=b"", **headers):
    def answer(handler):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        handler.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(data)

    return answer


def says(text, finish="stop"):
    return raw(200, {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish}]})


def has_models(*names):
    return raw(200, {"data": [{"id": name} for name in names]})


def silence(handler):
    handler.server.closing.wait()


def endless(opening, chunk, pause):
    def answer(handler):
        handler.wfile.write(opening)
        while not handler.server.closing.wait(pause):
            handler.wfile.write(chunk)

    return answer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(None, self.server.models)

    def do_POST(self):
        answers, body = self.server.answers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._answer(body, answers.pop(0) if len(answers) > 1 else answers[0])

    def _answer(self, body, answer):
        self.server.requests.append(Request(self.path, dict(self.headers), body))
        with suppress(ConnectionError):
            answer(self)

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """Gives its `answers` in turn, and the last one from then on."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.closing = f"http://127.0.0.1:{self.server_port}", Event()
        self.requests, self.answers, self.models = [], [says("")], has_models("small")

    @property
    def chats(self):
        return [request.body for request in self.requests if request.body]


@contextmanager
def mock_server():
    with MockServer() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
