"""Charging stations' listed status and drivers' comments, from Open Charge Map."""

from statistics import fmean

from pydantic import BaseModel, ConfigDict, Field, RootModel

from trailtext.errors import NotCovered, Unavailable
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds.replies import checked
from trailtext_workers.roadside.spots import Circle, SpotRows

URL = "https://api.openchargemap.io/v3/poi"
MOST_MILES = 500
MOST_RESULTS = 2000
COLUMNS = {
    "station_id": "str",
    "listed_status": "str",
    "status_at": "time",
    "comments": "Int64",
    "last_comment": "str",
    "last_comment_at": "time",
    "rating": "float",
}
_AFDC = 2
"""The provider whose references are AFDC's station IDs. Others' may be the same by chance."""
# Its "available" and "in use" are as old as the listing, so they only say that a station worked.
_STATUSES = {
    **dict.fromkeys((10, 20, 50), "operational"),
    75: "partly operational",
    **dict.fromkeys((30, 100, 150, 200), "out of service"),
}
_LONGEST_COMMENT = 200


class _Address(BaseModel):
    lat: float = Field(alias="Latitude", ge=-90, le=90)
    lon: float = Field(alias="Longitude", ge=-180, le=180)


class _Comment(BaseModel):
    text: str | None = Field(None, alias="Comment")
    rating: float | None = Field(None, alias="Rating")
    created: str | None = Field(None, alias="DateCreated")


class _Site(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    address: _Address = Field(alias="AddressInfo")
    provider: int | None = Field(None, alias="DataProviderID")
    reference: str | None = Field(None, alias="DataProvidersReference")
    status: int | None = Field(None, alias="StatusTypeID")
    status_at: str | None = Field(None, alias="DateLastStatusUpdate")
    comments: list[_Comment] | None = Field(None, alias="UserComments")


def sites(context: Context, circle: Circle) -> SpotRows:
    key = context.settings.ocm_key
    unset = NotCovered("Open Charge Map needs TRAILTEXT_OCM_KEY. Go on without its reports.")
    # A mirror may hold the key itself.
    if key is None and context.settings.feed_mirror is None:
        raise unset
    params: dict[str, str | int | float] = {
        "latitude": circle.lat,
        "longitude": circle.lon,
        "distance": circle.miles,
        "distanceunit": "miles",
        "maxresults": MOST_RESULTS,
        "compact": "true",
        "verbose": "false",
        "includecomments": "true",
    }
    headers = {"X-API-Key": key.get_secret_value()} if key else None
    response = context.http.request(URL, params, headers=headers, accept=(200, 401, 403))
    if response.status != 200:
        raise Unavailable("Open Charge Map refused TRAILTEXT_OCM_KEY.") if key else unset
    found = checked(RootModel[list[_Site]], response.json()).root
    return SpotRows([_row(site) for site in found], is_whole=len(found) < MOST_RESULTS)


def _row(site: _Site) -> Json:
    comments = sorted(site.comments or (), key=lambda comment: comment.created or "")
    written = [(text, c.created) for c in comments if (text := " ".join((c.text or "").split()))]
    ratings = [comment.rating for comment in comments if comment.rating]
    return {
        "station_id": site.reference if site.provider == _AFDC else None,
        "listed_status": _STATUSES.get(site.status or 0),
        "status_at": site.status_at,
        "comments": len(written),
        "last_comment": written[-1][0][:_LONGEST_COMMENT] if written else None,
        "last_comment_at": written[-1][1] if written else None,
        "rating": fmean(ratings) if ratings else None,
        **site.address.model_dump(),
    }
