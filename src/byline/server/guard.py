"""What a request must pass before its body is read, and what must happen after it whatever it did."""

import logging
import secrets
import traceback
from dataclasses import dataclass
from ipaddress import ip_address

import anyio
import regex
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from byline.sources.files import MOST_BYTES
from byline.text.memory import forget

log = logging.getLogger(__name__)

MOST_JSON_BYTES = 16 * 10**6
UPLOADS = "/v1/sources"
SECONDS_OF_SILENCE = 30.0
_HOST = regex.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_HEADERS = {
    # The report's frame takes this policy too, and its charts are drawn with inline styles.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Rules:
    on_loopback: bool = True
    token: str | None = None
    queue: int = 64  # How many requests may be read, waiting or being written at once.


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, rules: Rules) -> None:
        self._app, self._rules, self.admitted = app, rules, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        has_begun, is_work = False, scope["method"] == "POST"

        async def send_with_headers(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        most = MOST_BYTES if scope["path"] == UPLOADS else MOST_JSON_BYTES
        if refusal := self._refusal(scope, most):
            await refusal(scope, receive, send_with_headers)
            return
        self.admitted += is_work
        try:
            await self._app(scope, _limited(receive, most), send_with_headers)
        except Exception as error:
            # An exception's own message may quote a post.
            place = traceback.extract_tb(error.__traceback__)[-1]
            log.error("A request failed: %s at %s:%s.", type(error).__name__, place.filename, place.lineno)
            if not has_begun:
                await problem(500, "Byline failed on this request. Its log says where.")(
                    scope, receive, send_with_headers
                )
        finally:
            self.admitted -= is_work
            if is_work:
                forget()

    def _refusal(self, scope: Scope, most: int) -> JSONResponse | None:
        headers, rules = Headers(scope=scope), self._rules
        host = headers.get("host", "").lower()
        # Another site can point a name of its own at this machine, and its pages would then be of the same origin.
        if not (name := _HOST.fullmatch(host)) or (rules.on_loopback and not is_loopback(name[1] or name[2])):
            return problem(403, "This server answers only to its own address. Use localhost or 127.0.0.1.")
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return problem(403, "This server takes no request from another site's page.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        needs_token = rules.token and scope["path"].startswith(("/v1/", "/metrics"))
        if needs_token and not (
            scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), str(rules.token).encode())
        ):
            return problem(
                401,
                "This server needs its token. Send it as `Authorization: Bearer TOKEN`.",
                {"www-authenticate": "Bearer"},
            )
        if (length := headers.get("content-length", "")).isdecimal() and int(length) > most:
            return problem(413, _too_large(most))
        if scope["method"] == "POST" and self.admitted >= rules.queue:
            return problem(503, "The server is busy. Try again in a moment.", {"retry-after": "1"})
        return None


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)


def _too_large(most: int) -> str:
    return f"The request is over the limit of {most // 10**6:,} MB. Send fewer posts."


def _limited(receive: Receive, most: int) -> Receive:
    """A body need not declare its length, and a client that stops sending must not keep its place in the queue."""
    size, is_whole = 0, False

    async def limited() -> Message:
        nonlocal size, is_whole
        with anyio.move_on_after(None if is_whole else SECONDS_OF_SILENCE):
            message = await receive()
            size, is_whole = size + len(message.get("body", b"")), not message.get("more_body")
            if size > most:
                raise HTTPException(413, _too_large(most))
            return message
        raise HTTPException(408, "The request's body stopped coming. Send it again.")

    return limited
