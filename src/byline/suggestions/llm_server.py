"""Talking to an OpenAI-compatible server, and to no other address."""

import json
import math
import os
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property, partial
from ssl import SSLContext
from threading import Thread
from typing import Any, NamedTuple

import httpx2
import regex
from pydantic import BaseModel, Field, ValidationError

from byline.errors import BylineError, listing

DEFAULT_SECONDS = 180.0
MOST_REPLY_BYTES = 1_000_000
_MOST_SECONDS, _SECONDS_TO_CONNECT = 86_400, 10.0
_CHARACTERS_QUOTED = 200
_EXAMPLE = "such as http://localhost:11434 for Ollama, or http://localhost:8080 for llama.cpp"
_CHECK_THE_URL = f"Check that --llm is the URL of an OpenAI-compatible server, {_EXAMPLE}."
_CHECK_THE_KEY = "Set BYLINE_LLM_KEY to a key that the server accepts."
_REMEDIES = {
    400: "Check that --llm-model names a chat model with a context of 2,048 tokens or more.",
    401: _CHECK_THE_KEY,
    403: _CHECK_THE_KEY,
    404: "Check the URL of --llm, and that the server has the model of --llm-model.",
    429: "It is busy, or your quota is spent. Try again later.",
    503: "It may still be loading its model. Try again in a moment.",
}


class Reply(NamedTuple):
    text: str
    cut_off: bool  # By the limit on tokens.


class BadRequestError(BylineError):
    """The server did not accept the fields of a request."""


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model] | None  # Ollama says null for none.


class Server:
    """Checks its URL and the environment at once, and connects only when it is asked something."""

    def __init__(self, url: str) -> None:
        self.url, self._key, self._seconds = _base_url(url), _key(), _seconds()

    def only_model(self) -> str:
        names = [each.id for each in self._ask("models", _Models, "a list of models").data or ()]
        if not names:
            raise self.error("has no model", "Load a chat model into it, or name one with --llm-model.")
        if len(names) > 1:
            raise self.error("has several models", f"Choose one with --llm-model: {listing(map(self._quoted, names))}.")
        return names[0]

    def complete(self, request: Mapping[str, Any]) -> Reply:
        choice = self._ask("chat/completions", _Completion, "a chat completion", request).choices[0]
        return Reply(choice.message.content or "", choice.finish_reason == "length")

    def error(self, cause: str, remedy: str, kind: type[BylineError] = BylineError) -> BylineError:
        return kind(f"The server at {self.url} {cause}. {remedy}")

    def _ask[Shape: BaseModel](
        self, path: str, shape: type[Shape], expected: str, request: Mapping[str, Any] | None = None
    ) -> Shape:
        status, body = self._exchange(path, request)
        if 300 <= status < 400:
            raise self.error(
                f"answered with a redirect ({status})",
                "Byline follows none, so that your posts go only where you say. Give the final URL as --llm.",
            )
        if status >= 400:
            said = self._quoted(_complaint(body))
            raise self.error(
                f"answered with error {status}" + (f" ({said})" if said else ""),
                _REMEDIES.get(status, "See its log, and try again." if status >= 500 else _CHECK_THE_URL),
                BadRequestError if status in (400, 422) else BylineError,
            )
        try:
            return shape.model_validate_json(body)
        except ValidationError:
            said = self._quoted(_complaint(body)) or "nothing"
            raise self.error(f"did not answer with {expected} (it sent: {said})", _CHECK_THE_URL) from None

    def _exchange(self, path: str, request: Mapping[str, Any] | None) -> tuple[int, bytes]:
        # A compressed reply could unpack to any size.
        headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        timeout = httpx2.Timeout(self._seconds, connect=min(self._seconds, _SECONDS_TO_CONNECT))
        try:
            # With trust_env, a proxy named in the environment would get the posts.
            with httpx2.Client(
                headers=headers, timeout=timeout, verify=self._certificates, trust_env=False, follow_redirects=False
            ) as client:
                return _within(self._seconds, partial(self._fetch, client, path, request))
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            cause = f"cannot be reached ({self._quoted(str(error))})"
            raise self.error(cause, "Start it, or correct the URL of --llm.") from None
        except TimeoutError, httpx2.TimeoutException:
            raise self.error(
                f"did not finish its answer within {self._seconds:g} s",
                "Set BYLINE_LLM_TIMEOUT to more seconds, or use a smaller model.",
            ) from None
        except httpx2.HTTPError as error:
            cause = f"broke off its answer ({self._quoted(str(error))})"
            raise self.error(cause, "See its log, and check the URL of --llm.") from None

    def _fetch(self, client: httpx2.Client, path: str, request: Mapping[str, Any] | None) -> tuple[int, bytes]:
        with client.stream("GET" if request is None else "POST", f"{self.url}/{path}", json=request) as response:
            body = bytearray()
            for chunk in response.iter_raw():
                body += chunk
                if len(body) > MOST_REPLY_BYTES:
                    raise self.error(f"sent more than {MOST_REPLY_BYTES:,} bytes", _CHECK_THE_URL)
            return response.status_code, bytes(body)

    @cached_property
    def _certificates(self) -> SSLContext:
        """Unlike the client, this heeds SSL_CERT_FILE, which a server with a private certificate needs."""
        try:
            return httpx2.create_ssl_context()
        except OSError as error:
            raise BylineError(f"No certificates can be read ({error}). Correct or unset SSL_CERT_FILE.") from None

    def _quoted(self, text: str) -> str:
        """The server's words, made safe for a terminal and a log."""
        hidden = text.replace(self._key, "***") if self._key else text
        plain = " ".join(regex.sub(r"\p{C}", " ", hidden).split())
        return plain[:_CHARACTERS_QUOTED].rstrip(". ") + "…" * (len(plain) > _CHARACTERS_QUOTED)


def _within[Result](seconds: float, work: Callable[[], Result]) -> Result:
    """The library's time-outs are for each read, and so never stop a server that sends a byte now and then."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result(seconds)


def _complaint(body: bytes) -> str:
    """The message in an error's JSON, wherever this kind of server puts it, or else the whole body."""
    found: Any = body.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        inner = json.loads(found)
        for field in ("error", "detail", "message"):
            if isinstance(inner, dict):
                inner = inner.get(field, inner)
        found = inner if isinstance(inner, str) else found
    return str(found)


def _base_url(given: str) -> str:
    """No message repeats `given`, which may hold a password."""
    if isinstance(given, str) and regex.search("[@?#]", given):
        raise BylineError("The URL of --llm must have no user name, password or query. Put a key in BYLINE_LLM_KEY.")
    with suppress(httpx2.InvalidURL, ValueError):
        url = httpx2.URL(given.strip() if isinstance(given, str) else "")
        has_host = regex.fullmatch(rb"(?:[\w-]{1,63}(?:\.|$))++|[0-9a-f:.]*:[0-9a-f:.]*", url.raw_host)
        if url.scheme in ("http", "https") and has_host and (url.port is None or 0 < url.port < 2**16):
            base = str(url).rstrip("/")
            if base.endswith("/chat/completions"):
                return base.removesuffix("/chat/completions")
            # Some services have more after the version, as in /v1beta/openai.
            return base if regex.search(r"/v\d", url.path) else f"{base}/v1"
    raise BylineError(f"--llm takes a server's URL, with its http:// or https://, {_EXAMPLE}.")


def _key() -> str:
    key = os.environ.get("BYLINE_LLM_KEY", "").strip()
    if not regex.fullmatch("[!-~]*", key):
        raise BylineError("BYLINE_LLM_KEY has a space or a character that no key has. Set it to the key alone.")
    return key


def _seconds() -> float:
    given, seconds = os.environ.get("BYLINE_LLM_TIMEOUT", "").strip(), math.nan
    with suppress(ValueError):
        seconds = float(given or DEFAULT_SECONDS)
    if not 0 < seconds <= _MOST_SECONDS:
        raise BylineError(
            f"BYLINE_LLM_TIMEOUT is {given[:20]!r}. Set it to a number of seconds above 0, up to {_MOST_SECONDS:,}."
        )
    return seconds
