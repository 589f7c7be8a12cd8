"""Web Feature Services, whose errors are XML documents under any status."""

from collections.abc import Mapping

from trailtext.errors import Unavailable
from trailtext.types import Json
from trailtext_workers.feeds.geojson import features_of
from trailtext_workers.http import Http


def features(
    http: Http,
    url: str,
    query: Mapping[str, str],
    *,
    page_size: int | None = None,
    most: int | None = None,
) -> list[Json]:
    """Every feature that matches, or `Unavailable`. A query that is paged needs a `sortBy`."""
    found: list[Json] = []
    while True:
        paging = {"count": str(page_size), "startIndex": str(len(found))} if page_size else {}
        params = {"service": "WFS", "request": "GetFeature", **query, **paging}
        response = http.request(url, params, accept=(200, 400))
        if response.status == 400 or b"ExceptionReport" in response.body[:1000]:
            reason = "refused the query: the layer may have been renamed"
            raise Unavailable(f"{response.host} {reason}.")
        reply = response.json()
        page = features_of(reply, response.host)
        is_more = bool(page_size and page) and page != found[-len(page) :]
        found += page if is_more or not found else []
        matched = reply.get("numberMatched", reply.get("totalFeatures"))
        if not isinstance(matched, int):
            matched = len(found) + (is_more and len(page) == page_size)
        if most and matched > most:
            raise Unavailable(f"The feed matched {matched:,} records, so it ignores our filter.")
        if len(found) >= matched:
            return found
        if not is_more:
            raise Unavailable(f"The feed sent {len(found)} of its {matched} records.")
