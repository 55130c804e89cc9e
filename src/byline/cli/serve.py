"""`byline serve`."""

from pathlib import Path
from typing import Annotated

import typer

from byline.cli.suggest import Bits
from byline.writer import Writer


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    model: Annotated[list[str] | None, typer.Option(help="A model folder or hub name; one for each job.")] = None,
    trends: Annotated[
        Path | None, typer.Option(help="Recent headlines or saved trends, for requests with none.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="BYLINE_TOKEN", help="What callers must send as a bearer token.")
    ] = None,
    queue: Annotated[int, typer.Option(min=1, help="How many requests may be in hand. More get 503.")] = 64,
    open_page: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
    precision: Bits = "int8",
) -> None:
    """Serve the page to write in, and the HTTP API."""
    from byline.server import run

    rules, writer = run.rules_for(host, token, queue), Writer(*model or (), precision=precision)
    run.serve(writer, host, port, rules, writer.trends(trends) if trends else None, open_page=open_page)
