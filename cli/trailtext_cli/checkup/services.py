"""Each outside data service, tried with its real client on a public place."""

import contextlib
import io
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Literal

from PIL import Image, UnidentifiedImageError

from trailtext.errors import Misconfigured, Unavailable
from trailtext.queries.air_quality import AirQuality
from trailtext.records.base import now
from trailtext.records.place import Place
from trailtext_cli.checkup.verdict import CheckResult, Probe, age
from trailtext_workers.context import Context
from trailtext_workers.feeds import air, census, gnis, lands, nws
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.gate import Gate
from trailtext_workers.feeds.registry import feeds
from trailtext_workers.places import geocoder
from trailtext_workers.render.basemap.choice import Basemaps
from trailtext_workers.render.basemap.tiles import Tiles
from trailtext_workers.roadside import afdc, ocm
from trailtext_workers.roadside.spots import Circle, SpotRows

_SEATTLE = Place(
    name="Seattle, WA",
    kind="point",
    lat=47.61,
    lon=-122.33,
    bbox=(-122.33, 47.61, -122.33, 47.61),
    timezone="America/Los_Angeles",
)
_TILE_OF_SEATTLE = {"{z}": "10", "{x}": "164", "{y}": "357"}
_DOWNTOWN = Circle(_SEATTLE.lat, _SEATTLE.lon, miles=1)
_PUBLIC_ADDRESS = "1600 Pennsylvania Avenue NW, Washington, DC"
_PCT_TAGS = "[out:json][timeout:25];rel(1225378);out tags;"


def probes(context: Context) -> Iterator[Probe]:
    settings = context.settings
    large = {layer.name: partial(_land, context, layer) for layer in lands.LAYERS}
    for feed in feeds(settings).values():
        attempt = partial(_names, context) if feed is gnis.GNIS else partial(_feed, context, feed)
        yield Probe(feed.name, large.get(feed.name) or attempt)
    if settings.address_lookup:
        yield Probe("Census geocoder", partial(_address, context))
    yield Probe("NWS forecast", partial(_forecast, context))
    if settings.airnow_key:
        yield Probe("AirNow", partial(_air, context, air.measured))
    if air.may_estimate(settings):
        yield Probe("Open-Meteo", partial(_air, context, air.estimated))
    yield Probe("AFDC", partial(_afdc, context))
    if settings.ocm_key:
        yield Probe("Open Charge Map", partial(_open_charge_map, context))
    if settings.geocoder != "off":
        yield Probe(settings.geocoder, partial(_geocoder, context))
    yield Probe("topo tiles", partial(_tiles, context, "topo"))
    yield Probe("imagery tiles", partial(_tiles, context, "satellite"))
    yield Probe("Overpass", partial(_overpass, context))


def _feed(context: Context, feed: Feed) -> CheckResult:
    gate = Gate(feed, context.settings, feed.blank_status(context.settings), now())
    admitted = gate.admit(feed.fetch(context), None)
    frame = admitted.frame
    found = _count(len(frame), "record")
    if admitted.doubt:
        return CheckResult("FAIL", admitted.doubt.reason, "Replies will call its data last known.")
    if admitted.faults:
        faults = ", ".join(f"{rows:,} with {fault}" for fault, rows in admitted.faults.items())
        mend = "Only those rows are affected. If it is your own source, correct them."
        return CheckResult("warn", f"{_count(admitted.received, 'record')}, {faults}", mend)
    if frame.empty or "observed_at" not in frame:
        return CheckResult("ok", found)
    if frame["observed_at"].isna().all():
        mend = "Its date field may have been renamed. For your own source, set fields.time."
        return CheckResult("warn", f"{found}, none with a time", mend)
    return CheckResult("ok", f"{found}, newest {age(frame['observed_at'].max())}")


def _names(context: Context) -> CheckResult:
    """Only the archive's first bytes: the whole is tens of megabytes, and may never be needed."""
    response = context.http.request(gnis.URL, headers={"Range": "bytes=0-3"}, accept=(200, 206))
    if not response.body.startswith(b"PK"):
        raise Unavailable(f"{response.host} no longer sends a zip archive.")
    return CheckResult("ok", "the archive of place names is there")


def _land(context: Context, layer: lands.LandLayer) -> CheckResult:
    layer.check(context.http)
    return CheckResult("ok", "the layer of outlines is there")


def _address(context: Context) -> CheckResult:
    if not (found := census.matches(context.http, _PUBLIC_ADDRESS)):
        return CheckResult(
            "FAIL", "It did not find the White House.", "Answers will be for the town."
        )
    return CheckResult("ok", found[0].address)


def _forecast(context: Context) -> CheckResult:
    outlook = nws.outlook(context.http, nws.point(context.http, _SEATTLE))
    return CheckResult("ok", f"{_count(len(outlook.periods), 'period')}, {age(outlook.issued_at)}")


def _air(context: Context, read: Callable[[Context, Place], AirQuality]) -> CheckResult:
    reading = read(context, _SEATTLE)
    return CheckResult("ok", f"AQI {reading.aqi} in Seattle, {age(reading.observed_at)}")


def _afdc(context: Context) -> CheckResult:
    return _chargers(afdc.stations(context, _DOWNTOWN, fast_only=False))


def _open_charge_map(context: Context) -> CheckResult:
    return _chargers(ocm.sites(context, _DOWNTOWN))


def _chargers(listing: SpotRows) -> CheckResult:
    if not listing.rows:
        return CheckResult("warn", "It lists no charger in Seattle.", "Try again later.")
    return CheckResult("ok", _count(len(listing.rows), "record"))


def _geocoder(context: Context) -> CheckResult:
    service = context.settings.geocoder
    root = (context.settings.geocoder_url or geocoder.URLS[service]).rstrip("/")
    if service == "photon":
        hits = context.http.request(f"{root}/api", {"q": "Seattle"}).json()["features"]
    else:
        hits = context.http.request(f"{root}/search", {"q": "Seattle", "format": "jsonv2"}).json()
    if not isinstance(hits, list) or not hits:
        return CheckResult("FAIL", "It did not find Seattle.", "Check TRAILTEXT_GEOCODER_URL.")
    return CheckResult("ok", _count(len(hits), "record"))


def _tiles(context: Context, kind: Literal["topo", "satellite"]) -> CheckResult:
    settings = context.settings
    try:
        with contextlib.closing(Tiles(settings)) as tiles:
            choice = Basemaps(settings, tiles).choose(kind, tilted=False)
    except Misconfigured as error:
        return CheckResult("FAIL", str(error), "Give a URL like https://HOST/{z}/{x}/{y}.png.")
    params = {}
    if choice.tiles:
        url = choice.tiles.url
        for blank, number in _TILE_OF_SEATTLE.items():
            url = url.replace(blank, number)
    else:
        where = f"{_SEATTLE.lon},{_SEATTLE.lat},9/64x64"
        url = f"https://api.mapbox.com/styles/v1/{choice.mapbox_style}/static/{where}"
        params = {"access_token": settings.secret("mapbox_token")}
    response = context.http.request(url, params)
    try:
        width, height = Image.open(io.BytesIO(response.body)).size
    except UnidentifiedImageError:
        raise Unavailable(f"{response.host} sent a web page or text instead of a tile.") from None
    return CheckResult("ok", f"a tile of {width} by {height} pixels")


def _overpass(context: Context) -> CheckResult:
    response = context.http.request(context.settings.overpass_url, form={"data": _PCT_TAGS})
    reply = response.json()
    if not reply["elements"]:
        mend = "Try again later, or point TRAILTEXT_OVERPASS_URL at a server that has the US."
        return CheckResult("FAIL", "Overpass did not find the PCT.", mend)
    found = _count(len(reply["elements"]), "record")
    stamp = reply.get("osm3s", {}).get("timestamp_osm_base")
    return CheckResult(
        "ok", f"{found}, data {age(datetime.fromisoformat(stamp))}" if stamp else found
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
