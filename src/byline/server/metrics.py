"""Prometheus metrics. No label takes its value from a request."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ROUTES = ("/v1/bios", "/v1/headlines", "/v1/report", "/v1/sources")


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("byline_requests", "Answered requests.", ["route", "status"], registry=registry)
        self.seconds = Histogram("byline_request_seconds", "Time to answer.", ["route"], registry=registry)
        self.open = Gauge("byline_open_requests", "Requests being read, waiting or being written.", registry=registry)
        self.batches = Histogram(
            "byline_batch_size", "Requests written together.", buckets=(1, 2, 4, 8, 16, 32), registry=registry
        )


class Measured:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (route := scope.get("path")) not in _ROUTES:
            await self._app(scope, receive, send)
            return
        metrics, started = self._metrics, time.monotonic()

        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start":
                metrics.requests.labels(route, message["status"]).inc()
                metrics.seconds.labels(route).observe(time.monotonic() - started)
            await send(message)

        with metrics.open.track_inprogress():
            await self._app(scope, receive, counting)
