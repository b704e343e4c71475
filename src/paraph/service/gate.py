"""Admit a request before its body is read: by token, rate, size and room in the queue."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph.registry import Token, Unavailable
from paraph.service.context import Context
from paraph.service.errors import RETRY_SOON, refusal
from paraph.service.settings import Limits

BURST_SECONDS = 2
SMALL_BODY = 64_000  # bytes, for all but uploads
LARGE_UPLOADS = 8  # uploads wait in memory, which holds so many of the largest size


class Gate:
    """Guards all of /v1 but its health check. It runs on the event loop alone, so it needs no locks."""

    def __init__(self, app: ASGIApp, context: Context, limits: Limits, upload_paths: set[str]) -> None:
        self._app, self._context, self._limits, self._upload_paths = app, context, limits, upload_paths
        self._allowances: dict[int, tuple[float, float]] = {}  # by token: requests left, and as of when
        self._uploads = self._held_bytes = 0
        context.metrics.uploads.set_function(lambda: self._uploads)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith("/v1/") or scope["path"] == "/v1/health":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        is_upload = scope["method"] == "POST" and scope["path"] in self._upload_paths
        most_bytes = round(self._limits.upload_mb * 1e6) if is_upload else SMALL_BODY
        try:
            scope["state"]["token"] = token = await self._authenticate(headers)
            self._spend(token)
            _check_size(int(headers.get("content-length", 0)), most_bytes)
            if is_upload and self._uploads >= self._limits.queue:
                raise HTTPException(503, f"{self._uploads} uploads are waiting already. Try again soon.", RETRY_SOON)
        except (HTTPException, Unavailable) as error:
            return await refusal(error)(scope, receive, send)
        self._uploads += is_upload
        try:
            with self._bounded(receive, most_bytes, is_upload) as receive_within_limits:
                await self._app(scope, receive_within_limits, send)
        finally:
            self._uploads -= is_upload

    async def _authenticate(self, headers: Headers) -> Token:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            detail = "Send a token, as `Authorization: Bearer TOKEN`. `paraph tokens create` makes one."
        elif token := await run_in_threadpool(self._context.registry.tokens.find, secret.strip()):
            return token
        else:
            detail = "This token is unknown or has been revoked. Ask an administrator for a new one."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    def _spend(self, token: Token) -> None:
        rate, now = self._limits.rate, time.monotonic()
        burst = max(rate * BURST_SECONDS, 1)
        left, then = self._allowances.get(token.id, (burst, now))
        left = min(left + (now - then) * rate, burst)
        if left < 1:
            wait = {"Retry-After": str(ceil((1 - left) / rate))}
            raise HTTPException(429, f"A token may make {rate:g} requests a second. Wait, and try again.", wait)
        self._allowances[token.id] = left - 1, now

    @contextmanager
    def _bounded(self, receive: Receive, most_bytes: int, is_upload: bool) -> Iterator[Receive]:
        """A body need not state its length, and one that stalls would keep its place in the queue."""
        received, complete = 0, False

        async def receive_within_limits() -> Message:
            nonlocal received, complete
            try:
                async with asyncio.timeout(None if complete else self._limits.stall_seconds):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The body stopped arriving. Send it again.", {"Connection": "close"}) from None
            size, complete = len(message.get("body", b"")), not message.get("more_body")
            received += size
            self._held_bytes += size
            _check_size(received, most_bytes)
            if is_upload and self._held_bytes > LARGE_UPLOADS * most_bytes:
                raise HTTPException(503, "Too many large uploads are waiting. Try again soon.", RETRY_SOON)
            return message

        try:
            yield receive_within_limits
        finally:
            self._held_bytes -= received


def _check_size(count: int, most: int) -> None:
    if count > most:
        advice = "This route takes no image." if most == SMALL_BODY else "Compress it, or send fewer pages."
        raise HTTPException(413, f"The body is larger than {most / 1e6:g} MB. {advice}")
