"""FEMA's IPAWS: the last half hour of the messages that officials send to phones."""

from collections.abc import Iterator
from datetime import timedelta
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import geopandas as gpd
import numpy as np
import pyproj
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Unavailable
from trailtext.locales import words
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds import cap
from trailtext_workers.feeds.feed import Feed, Pace
from trailtext_workers.feeds.geojson import shape_of

URL = "https://apps.fema.gov/IPAWSOPEN_EAS_SERVICE/rest/public/recent"

_LOOK_BACK = timedelta(minutes=29)
"""It allows 30, and the two clocks may differ."""
_POLL_S = 120
"""FEMA allows no more."""


def fetch(context: Context) -> gpd.GeoDataFrame:
    response = context.http.request(f"{URL}/{now() - _LOOK_BACK:%FT%TZ}")
    try:
        root = ElementTree.fromstring(response.body)
    except ElementTree.ParseError:
        root = None
    if root is None or root.tag.rpartition("}")[2] != "alerts":
        raise Unavailable(f"{response.host} sent something other than a list of alerts.")
    alerts = root.findall("{*}alert")
    if len(root) and not any(_field(alert, "status") for alert in alerts):
        raise Unavailable("The feed no longer has the fields alert, status.")
    return cap.rows([_message(alert) for alert in alerts if _is_public(alert)])


def _is_public(alert: Element) -> bool:
    is_drill = _field(alert, "status") in ("Test", "Exercise", "System", "Draft")
    return not is_drill and _field(alert, "scope") not in ("Restricted", "Private")


def _message(alert: Element) -> cap.CapMessage:
    references = (each.split(",") for each in (_field(alert, "references") or "").split())
    codes = _values(alert, "info/{*}eventCode", "SAME")
    message = cap.CapMessage(
        id=_field(alert, "identifier"),
        code=next((code for code in cap.EVENTS if code in codes), codes[0] if codes else None),
        is_cancellation=_field(alert, "msgType") == "Cancel",
        sender_name=_field(alert, "info/{*}senderName"),
        sent=_field(alert, "sent"),
        expires=_field(alert, "info/{*}expires"),
        # Each is "sender,identifier,sent". A fresh Alert replaces nothing, whatever it refers to.
        replaces=[parts[-2] for parts in references if len(parts) >= 3]
        if _field(alert, "msgType") in ("Update", "Cancel")
        else [],
        headline=_field(alert, "info/{*}headline"),
        shapes=list(dict.fromkeys(_shapes(alert))),
        counties=_values(alert, "info/{*}area/{*}geocode", "SAME"),
    )
    for info in alert.findall("{*}info"):
        language = (_field(info, "language") or "en").partition("-")[0].lower()
        prose = dict.fromkeys(
            filter(None, (_field(info, f) for f in ("description", "instruction")))
        )
        short = _values(info, "parameter", "CMAMtext")
        texts = [*_values(info, "parameter", "CMAMlongtext"), " ".join(prose), *short]
        if text := next(filter(None, texts), _field(info, "headline")):
            message.texts.setdefault(language, text)
        if short:
            message.short_texts.setdefault(language, short[0])
    return message


def _shapes(alert: Element) -> Iterator[BaseGeometry]:
    """Positions are "lat,lon". If any outline is unreadable, none stands for the whole message."""
    try:
        rings = [_ring(each.text or "") for each in alert.iterfind(".//{*}polygon") if each.text]
        rings += [_circle(each.text or "") for each in alert.iterfind(".//{*}circle") if each.text]
    except ValueError:
        return
    shapes = [shape_of({"type": "Polygon", "coordinates": [ring]}) for ring in rings]
    if None not in shapes:
        yield from filter(None, shapes)


def _ring(text: str) -> list[list[float]]:
    return [[float(lon), float(lat)] for lat, lon in (pair.split(",") for pair in text.split())]


def _circle(text: str) -> list[list[float]]:
    centre, radius_km = text.split()
    bearings = np.linspace(0, 360, 48, endpoint=False)
    lon, lat = _ring(centre)[0]
    lons, lats = np.full(len(bearings), lon), np.full(len(bearings), lat)
    metres = np.full(len(bearings), max(float(radius_km), 0.05) * 1000)
    lons, lats, _ = pyproj.Geod(ellps="WGS84").fwd(lons, lats, bearings, metres)
    ring: list[list[float]] = np.column_stack([lons, lats]).tolist()
    return ring


def _field(parent: Element, path: str) -> str | None:
    return " ".join((parent.findtext(f"{{*}}{path}") or "").split()) or None


def _values(parent: Element, path: str, name: str) -> list[str]:
    """From elements that repeat, each a `valueName` and a `value`."""
    pairs = (each for each in parent.iterfind(f"{{*}}{path}") if _field(each, "valueName") == name)
    return [value for each in pairs if (value := _field(each, "value"))]


def _pace(settings: Settings) -> Pace:
    """Once it has gone unread for longer than it looks back, messages have been missed."""
    stale_s = min(settings.feed_stale_s, _LOOK_BACK.total_seconds())
    return Pace(_POLL_S, stale_s, settings.feed_expired_s, retry_s=_POLL_S)


IPAWS = Feed(
    "ipaws",
    words("feed.ipaws"),
    fetch,
    _pace,
    patience_s=2,
    vital=True,
    expect=cap.KEPT,
    is_on=lambda settings: settings.ipaws,
)
