"""Starting and stopping the server."""

import json
import logging
import signal
import socket
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

import uvicorn

from byline.errors import BylineError
from byline.headlines.trends import Trends
from byline.orders import Options, Order
from byline.server.app import create_app
from byline.server.guard import Rules, is_loopback
from byline.writer import Writer

log = logging.getLogger(__name__)
_LEAST_TOKEN_CHARACTERS = 8
_SECONDS_TO_FINISH = 60
_WARMING_REQUESTS = 4
# Their notes can name a caller's file or words.
_QUIETED = ("byline.writer", "byline.sources")


def rules_for(host: str, token: str | None, queue: int) -> Rules:
    if token is None and not is_loopback(host):
        raise BylineError(
            f"Others could reach {host or 'this address'}, so it needs a token. Set BYLINE_TOKEN to a long, random one."
        )
    if token is not None and not (
        len(token) >= _LEAST_TOKEN_CHARACTERS and token.isascii() and token.isprintable() and " " not in token
    ):
        raise BylineError(
            f"A token needs {_LEAST_TOKEN_CHARACTERS} ASCII characters or more, and no space. Choose a random one."
        )
    return Rules(is_loopback(host), token, queue)


def serve(writer: Writer, host: str, port: int, rules: Rules, trends: Trends | None, *, open_page: bool) -> None:
    """Returns after SIGINT or SIGTERM, once the requests in hand are answered."""
    with _bound(host, port) as listener:
        log.info("Loading the models.")
        for name in _QUIETED:
            logging.getLogger(name).setLevel(logging.ERROR)
        warm_up(writer, trends)
        app = create_app(writer, rules, trends)
        config = uvicorn.Config(
            app,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        listener.listen(config.backlog)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        server = uvicorn.Server(config)
        with _stopping_on_signals(server):
            log.info("Byline is at %s. Open that in a browser. Press Ctrl+C here to stop.", address)
            if open_page:
                webbrowser.open(address)
            server.run([listener])
    log.info("Stopped.")


def warm_up(writer: Writer, trends: Trends | None) -> None:
    """Write for the examples, alone and in a batch, so that no caller waits for a model to load."""
    examples = json.loads(files("byline.server").joinpath("page/examples.json").read_bytes())
    texts, titles = ([post[field] for post in examples["posts"] if field in post] for field in ("text", "title"))
    (headline,) = writer.headline_orders(Options.of("headline"), [examples["draft"]], titles, trends=trends)
    # As the model's own language, since another would load other things.
    orders: list[Order] = [
        writer.bio_order(Options.of("bio", n=1), texts)._replace(foreign=None),
        headline._replace(foreign=None),
    ]
    for count in (1, _WARMING_REQUESTS):
        writer.fill(orders * count)


def _bound(host: str, port: int) -> socket.socket:
    """Taken before the models load, so that a port in use is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if hasattr(socket, "SO_EXCLUSIVEADDRUSE"):
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise BylineError(
            f"Cannot listen on {host}, port {port} ({error.strerror}). Give another --port or --host."
        ) from None
    return listener


@contextmanager
def _stopping_on_signals(server: uvicorn.Server) -> Iterator[None]:
    """After a clean stop, uvicorn raises the signal again, which would otherwise end the process as a failure."""
    before = {each: signal.signal(each, server.handle_exit) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
