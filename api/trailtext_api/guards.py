"""Limits on a request's size and rate, applied before any route reads it."""

import time

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from trailtext_api.errors import refusal

BODY_LIMITS = {"/sms": 64 << 10, "/admin/trails": 41 << 20, "/": 2 << 20}
"""Bytes, by the first prefix that fits."""
_RATED = ("/admin", "/mcp")
"""Never the webhooks or maps: a refused text would be lost."""


class Bucket:
    """Admits a steady rate, and a burst of two seconds' worth."""

    def __init__(self, per_s: float) -> None:
        self._per_s = per_s
        self._tokens = 2 * per_s
        self._at = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._tokens = min(2 * self._per_s, self._tokens + (now - self._at) * self._per_s)
        self._at = now
        admitted = self._tokens >= 1
        self._tokens -= admitted
        return admitted


class Guards:
    def __init__(self, app: ASGIApp, requests_per_s: int) -> None:
        self._app = app
        self._per_s = requests_per_s
        self._buckets = {prefix: Bucket(requests_per_s) for prefix in _RATED}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path = scope["path"]
        if any(path.startswith(p) and not bucket.take() for p, bucket in self._buckets.items()):
            message = f"More than {self._per_s} requests a second. Slow down."
            return await refusal(429, message, {"Retry-After": "1"})(scope, receive, send)

        limit = next((size for p, size in BODY_LIMITS.items() if path.startswith(p)), 0)
        too_large = f"The request is over {limit >> 10:,} kB."
        declared = Headers(scope=scope).get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            return await refusal(413, too_large)(scope, receive, send)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        return await self._app(scope, receive_within_limit, send)
