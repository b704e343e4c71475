"""Metrics and the access log. Both name a route's pattern, so neither holds what a client sent."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph.service.errors import log


class Metrics:
    def __init__(self) -> None:
        self.all = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter("paraph_requests", "Requests answered.", ["route", "status"], registry=own)
        self.seconds = Histogram("paraph_request_seconds", "Time to answer.", ["route"], registry=own)
        self.decisions = Counter("paraph_decisions", "Answers to verifications.", ["decision"], registry=own)
        self.uploads = Gauge("paraph_uploads", "Uploads that arrive, wait or are being scored.", registry=own)
        self.backlog = Gauge("paraph_backlog", "Cases that wait for a person.", registry=own)


class Observer:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status, state = time.perf_counter(), 500, scope.setdefault("state", {})

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        finally:
            seconds, route = time.perf_counter() - start, _route(scope)
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(seconds)
            log.info("%s %s %d %.0f ms", state["token"].name if "token" in state else "-", route, status, seconds * 1e3)


def _route(scope: Scope) -> str:
    route = scope.get("route")
    is_known = route and scope["method"] in (getattr(route, "methods", None) or ())
    return f"{scope['method']} {scope['route'].path_format}" if is_known else "other"
