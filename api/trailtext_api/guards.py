"""Limits on a request's size, rate and JSON, applied before any route reads it."""

import secrets
import time
from collections import defaultdict

from fastapi import HTTPException, Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from trailtext.errors import BadInput
from trailtext_api.errors import refusal
from trailtext_api.storable import require_storable

BODY_LIMITS = {"/sms": 64 << 10, "/admin/trails": 41 << 20, "/": 2 << 20}
"""Bytes, by the first prefix that fits."""
_RATED = ("/admin", "/mcp", "/metrics")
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
    def __init__(self, app: ASGIApp, requests_per_s: int, admin_token: str) -> None:
        self._app = app
        self._per_s = requests_per_s
        self._credentials = f"Bearer {admin_token}".encode()
        self._buckets: dict[tuple[str, bool], Bucket] = defaultdict(lambda: Bucket(requests_per_s))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, headers = scope["path"], Headers(scope=scope)
        if not self._admits(path, headers):
            message = f"More than {self._per_s} requests a second. Slow down."
            return await refusal(429, message, {"Retry-After": "1"})(scope, receive, send)

        limit = next((size for p, size in BODY_LIMITS.items() if path.startswith(p)), 0)
        too_large = f"The request is over {limit >> 10:,} kB."
        declared = headers.get("content-length", "")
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

    def _admits(self, path: str, headers: Headers) -> bool:
        """The operator has a bucket apart, so that a stranger's flood cannot lock them out."""
        prefix = next((prefix for prefix in _RATED if path.startswith(prefix)), None)
        if prefix is None:
            return True
        given = headers.get("authorization", "").encode()
        return self._buckets[prefix, secrets.compare_digest(given, self._credentials)].take()


async def storable_json(request: Request) -> None:
    """Refuse what Python's parser takes but no record could hold or give back."""
    media_type = request.headers.get("content-type", "").partition(";")[0]
    if media_type and "json" not in media_type.lower():
        return
    try:
        body = await request.json() if await request.body() else None
    except (ValueError, RecursionError):
        raise BadInput("body: is not valid JSON.") from None
    require_storable(body)
