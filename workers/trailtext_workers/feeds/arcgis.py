"""ArcGIS feature layers, whose errors arrive as HTTP 200 and whose pages can stop short."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

from trailtext.errors import Unavailable
from trailtext.types import Json
from trailtext_workers.feeds.geojson import features_of
from trailtext_workers.http import Http, HttpReply

PAGE_SIZE = 2000
MAX_PAGES = 500

_Get: TypeAlias = Callable[[Mapping[str, str | float]], HttpReply]


def query(
    http: Http,
    layer_url: str,
    *,
    where: str = "1=1",
    order_by: str | None = "OBJECTID",
    extra: Mapping[str, str | float] | None = None,
    secret_headers: Mapping[str, str] | None = None,
) -> list[Json]:
    """Every feature of a layer as GeoJSON, or `Unavailable`: never some of them."""
    get = partial(http.request, f"{layer_url}/query", secret_headers=secret_headers)
    params: dict[str, str | float] = {"where": where, "outFields": "*", "outSR": 4326}
    params |= {"orderByFields": order_by} if order_by else {}
    # The layer may change between pages and count, so a shortfall gets one more try.
    for _ in range(2):
        features = _pages(get, {**params, **(extra or {})})
        expected = _count(get, where)
        if expected is None or len(features) >= expected:
            return features
    raise Unavailable(f"The feed sent {len(features)} of its {expected} records.")


def _pages(get: _Get, params: Mapping[str, str | float]) -> list[Json]:
    features: list[Json] = []
    previous = None
    for _ in range(MAX_PAGES):
        paging = {"resultOffset": len(features), "resultRecordCount": PAGE_SIZE}
        reply = _call(get, {**params, **paging, "f": "geojson"})
        page = features_of(reply, "The feed")
        if page == previous:
            if not _has_more(reply):
                return features
            raise Unavailable("The feed stopped partway through its pages.")
        features += page
        previous = page
        if not _has_more(reply) and len(page) != PAGE_SIZE:
            return features
    raise Unavailable(f"The feed has more than {MAX_PAGES} pages.")


def _has_more(reply: Json) -> bool:
    flags = (reply, reply.get("properties") or {})
    return any(holder.get("exceededTransferLimit") for holder in flags)


def _count(get: _Get, where: str) -> int | None:
    """None if it cannot be had: a quota that trips now must not cost us complete pages."""
    try:
        reply = _call(get, {"where": where, "returnCountOnly": "true", "f": "json"})
    except Unavailable:
        return None
    count = reply.get("count") if isinstance(reply, dict) else None
    return count if isinstance(count, int) else None


def _call(get: _Get, params: Mapping[str, str | float]) -> Any:
    response = get(params)
    reply = response.json()
    if isinstance(reply, dict) and "error" in reply:
        error = reply["error"] if isinstance(reply["error"], dict) else {}
        said = " ".join(map(str, [error.get("message") or "", *(error.get("details") or [])]))
        raise Unavailable(
            f"{response.host} reported error {error.get('code')}: {said.strip()[:100]}"
        )
    return reply
