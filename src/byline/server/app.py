"""The routes."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Query, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from byline.errors import BylineError
from byline.headlines.trends import Trends
from byline.insights import analyse
from byline.orders import Options, Order, Outcome
from byline.server.batcher import Batcher
from byline.server.guard import Guard, Rules, problem
from byline.server.metrics import Measured, Metrics
from byline.server.shapes import (
    BioRequest,
    HeadlineRequest,
    Limits,
    Problem,
    Reading,
    ReportRequest,
    Suggestions,
    posts_of,
)
from byline.server.uploads import reading_of
from byline.sources.hints import DateOrder, Hints
from byline.text.platforms import PLATFORMS
from byline.writer import Writer

Asked = BioRequest | HeadlineRequest
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The body cannot be decoded.",
        401: "The token is missing or wrong.",
        403: "The Host or the Origin is foreign.",
        408: "The body stopped coming.",
        413: "The body is too large.",
        422: "The request is invalid, or nothing can be written from it.",
        503: "The queue is full. Retry-After says when to try again.",
    }.items()
}
_A_FILE = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


def create_app(writer: Writer, rules: Rules, trends: Trends | None = None) -> FastAPI:
    metrics = Metrics()

    def write(batch: Sequence[Asked]) -> list[Outcome | BylineError]:
        metrics.batches.observe(len(batch))
        return writer.fill_from(lambda asked: _order(writer, asked, trends), batch)

    batcher = Batcher(write)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        running = asyncio.create_task(batcher.run())
        yield
        running.cancel()

    # FastAPI's documentation pages would load scripts from another host.
    app = FastAPI(title="Byline", version=version("byline"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.include_router(_api(writer, batcher, rules))

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        """Answers once the models are loaded."""
        return {"status": "ok"}

    @app.get("/metrics", include_in_schema=False)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(files("byline.server").joinpath("page/index.html").read_bytes())

    @app.get("/theme.css", include_in_schema=False)
    async def theme() -> Response:
        return Response(files("byline.insights").joinpath("theme.css").read_bytes(), media_type="text/css")

    app.mount("/page", StaticFiles(packages=[("byline.server", "page")]))
    app.exception_handler(BylineError)(_mistaken)
    app.exception_handler(RequestValidationError)(_invalid)
    app.add_middleware(Guard, rules)
    app.add_middleware(Measured, metrics)
    return app


def _api(writer: Writer, batcher: Batcher[Asked, Outcome | BylineError], rules: Rules) -> APIRouter:
    # This only declares the token. The guard checks it, before any body is read.
    declared = [Security(HTTPBearer(auto_error=False))] if rules.token else []
    api, turn = APIRouter(prefix="/v1", responses=_PROBLEMS, dependencies=declared), asyncio.Lock()

    async def answer(asked: Asked) -> Suggestions:
        if isinstance(found := await batcher.submit(asked), BylineError):
            raise BylineError(str(found))
        return Suggestions(suggestions=list(found))

    @api.post("/bios")
    async def bios(asked: BioRequest) -> Suggestions:
        """Profile bios from one author's posts, best first."""
        return await answer(asked)

    @api.post("/headlines")
    async def headlines(asked: HeadlineRequest) -> Suggestions:
        """Headlines for a draft, best first."""
        return await answer(asked)

    @api.post("/sources", openapi_extra=_A_FILE)
    async def sources(
        request: Request,
        name: Annotated[
            str, Query(max_length=255, description="The file's own name, which may tell its format.")
        ] = "upload",
        author: str | None = None,
        dates: DateOrder | None = None,
        text_column: str | None = None,
    ) -> Reading:
        """The public posts in an export, a feed or a table, which is the body. The server keeps none of it."""
        hints = Hints(dates, {"text": text_column} if text_column else {})
        return await reading_of(request.stream(), name, author, hints, turn)

    @api.post(
        "/report", responses={200: {"content": {"text/html": {"schema": {"type": "string"}}}}}, response_class=Response
    )
    async def report(asked: ReportRequest) -> Response:
        """The report on trends and style, as one HTML page."""
        options: dict[str, Any] = {"author": asked.author, "similarity": asked.similarity, "writer": writer}
        async with turn:
            return HTMLResponse(await asyncio.to_thread(lambda: analyse(posts_of(asked.posts) or [], **options).html()))

    @api.get("/platforms")
    async def platforms() -> dict[str, Limits]:
        """Each platform's length limits."""
        return {name: Limits(bio=each.bio.most, headline=each.headline.most) for name, each in PLATFORMS.items()}

    return api


def _order(writer: Writer, asked: Asked, usual_trends: Trends | None) -> Order:
    options = Options.of(
        "bio" if isinstance(asked, BioRequest) else "headline", asked.platform, asked.n, asked.focus, asked.avoid
    )
    if isinstance(asked, BioRequest):
        return writer.bio_order(options, posts_of(asked.posts) or [], asked.author)
    trends = usual_trends if asked.trends is None else posts_of(asked.trends)
    return writer.headline_orders(options, [asked.draft], posts_of(asked.history), asked.author, trends, asked.at)[0]


async def _mistaken(_: Request, error: BylineError) -> Response:
    return problem(422, str(error))


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer would repeat the whole input."""
    first = error.errors()[0]
    if first["type"] == "json_invalid" or tuple(first["loc"]) == ("body",):
        return problem(422, "The body must be a JSON object, sent as application/json. /openapi.json describes it.")
    place = ".".join(str(part)[:60] for part in first["loc"][1:])
    return problem(422, f"{place}: {first['msg']}. /openapi.json describes every field.")
