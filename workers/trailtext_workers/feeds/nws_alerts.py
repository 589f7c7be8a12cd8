"""The National Weather Service's alerts. Red flag warnings have no shape, only fire zones."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import geopandas as gpd
import pandas as pd
import shapely
from pydantic import AwareDatetime, Field, ValidationError

from trailtext import hazards
from trailtext.errors import NotCovered, Unavailable
from trailtext.geography.jurisdictions import state_of_fips
from trailtext.locales import words
from trailtext.records.base import Value, now
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds import nws
from trailtext_workers.feeds.feed import Expectations, Feed
from trailtext_workers.feeds.geojson import features_of, labels, properties_of, to_frame
from trailtext_workers.feeds.screening import ENDED, FAULT
from trailtext_workers.frames import CRS
from trailtext_workers.http import Http

FIRE_EVENTS = (
    "Red Flag Warning",
    "Fire Weather Watch",
    "Extreme Fire Danger",
    "Fire Warning",
    "Evacuation Immediate",
    "Dense Smoke Advisory",
    # Counties send these about fires too, and the weather service relays them.
    "Civil Emergency Message",
    "Civil Danger Warning",
    "Shelter In Place Warning",
)
_FIELDS = ("id", "event", "status", "expires", "affectedZones")
_ZONE_THREADS = 4
_ZONE_FAILURES = 8
"""Past this many in one round the service is down, and the other zones are not waited for."""


class _Reference(Value):
    identifier: str | None = None


class _Codes(Value):
    same: list[str] = Field([], alias="SAME")


class _Parameters(Value):
    """What phones were sent."""

    long_text: list[str] = Field([], alias="CMAMlongtext")
    short_text: list[str] = Field([], alias="CMAMtext")


class WeatherAlert(Value):
    id: str = ""
    event: str = ""
    status: str = "Actual"
    message_type: str = "Alert"
    sender_name: str | None = None
    sent: AwareDatetime | None = None
    onset: AwareDatetime | None = None
    expires: AwareDatetime | None = None
    """When the message lapses."""
    ends: AwareDatetime | None = None
    """When the hazard does, which is often later."""
    affected_zones: list[str] = []
    geocode: _Codes = _Codes()
    """Each is one digit, then the FIPS codes of a state and a county."""
    event_code: _Codes = _Codes()
    language: str | None = None
    headline: str | None = None
    description: str | None = None
    instruction: str | None = None
    parameters: _Parameters = _Parameters()
    references: list[_Reference] = []
    geometry: Json | None = None
    repaired: bool = False
    """Some field could not be read, and has its default."""


def active(http: Http, **where: str) -> list[WeatherAlert]:
    features = features_of(nws.get(http, f"{nws.ROOT}/alerts/active", where), "The feed")
    given = [properties_of(feature) | {"geometry": feature.get("geometry")} for feature in features]
    if given and (absent := [name for name in _FIELDS if not any(name in row for row in given)]):
        raise Unavailable(f"The feed no longer has the fields {', '.join(absent)}.")
    return [_alert(row) for row in given]


def _alert(given: Json) -> WeatherAlert:
    """With whatever fields can be read. One that names only its counties covers those."""
    try:
        alert = WeatherAlert.model_validate(given)
    except ValidationError as error:
        bad = {problem["loc"][0] for problem in error.errors()}
        usable = {name: value for name, value in given.items() if name not in bad}
        alert = WeatherAlert.model_validate(usable | {"repaired": True})
    if alert.geometry and _shape(alert.geometry) is None:
        alert.geometry, alert.repaired = None, True
    if not alert.affected_zones:
        alert.affected_zones = [
            f"{nws.ROOT}/zones/county/{state}C{code[3:]}"
            for code in alert.geocode.same
            if code.isdecimal() and (state := state_of_fips(code[1:3]))
        ]
    return alert


def in_force(alerts: Sequence[WeatherAlert]) -> list[WeatherAlert]:
    """Without tests, cancellations, what has been updated since, and what was issued twice."""
    real = [alert for alert in alerts if alert.status == "Actual" and alert.event]
    distinct: dict[object, WeatherAlert] = {}
    for alert in sorted(real, key=lambda alert: (alert.sent or now(), alert.id)):
        # An update may concern only some zones of what it refers to. The others stay warned.
        zones = set(alert.affected_zones)
        for later in real:
            if any(reference.identifier == alert.id for reference in later.references):
                zones -= set(later.affected_zones)
        ended = (end := alert.ends or alert.expires) is not None and end <= now()
        if alert.message_type != "Cancel" and not ended and (zones or not alert.affected_zones):
            same = (alert.event, frozenset(zones), str(alert.geometry), alert.onset, end)
            distinct.setdefault(same, alert.model_copy(update={"affected_zones": sorted(zones)}))
    return list(distinct.values())


def outline(context: Context, alerts: Sequence[WeatherAlert]) -> gpd.GeoDataFrame:
    """A row for each zone of each alert. Its shape is None if the zone could not be fetched."""
    zones = _zone_shapes(context, {z for a in alerts if not a.geometry for z in a.affected_zones})
    rows = [
        (alert, url.rpartition("/")[2], zones.get(url) or _shape(alert.geometry))
        for alert in alerts
        for url in ([""] if alert.geometry else alert.affected_zones or [""])
    ]

    def times(values: Iterable[object]) -> "pd.Series[pd.Timestamp]":
        column = pd.Series(list(values), dtype=object)
        return pd.to_datetime(column, utc=True, errors="coerce").dt.as_unit("ms")

    def text(values: Iterable[object]) -> "pd.Series[str]":
        return labels(pd.Series(list(values), dtype=object), 120)

    each = [alert for alert, _, _ in rows]
    columns = {
        "id": text(alert.id for alert in each),
        "name": text(alert.event for alert in each),
        "kind": hazards.ALERT.name,
        "status": text(alert.event for alert in each),
        "issuer": text(alert.sender_name or "NWS" for alert in each),
        "zone": text(zone for _, zone, _ in rows),
        "observed_at": times(alert.sent for alert in each),
        "starts_at": times(alert.onset for alert in each),
        "ends_at": times(alert.ends or alert.expires for alert in each),
    }
    shapes = pd.Series([shape for *_, shape in rows], dtype=object)
    return gpd.GeoDataFrame(columns, geometry=gpd.GeoSeries(shapes, crs=CRS))


def fetch(context: Context) -> gpd.GeoDataFrame:
    alerts = active(context.http, status="actual")
    ours = [alert for alert in alerts if alert.event in FIRE_EVENTS]
    rows = outline(context, in_force(ours))
    repaired = rows["id"].isin([alert.id for alert in ours if alert.repaired])
    rows[FAULT] = pd.Series("an unreadable field", rows.index).where(repaired)
    # What has been cancelled or updated may go at once. An alert with no event is only counted.
    others: list[tuple[str | None, str | None]] = [
        *((reference.identifier, None) for alert in ours for reference in alert.references),
        *((alert.id, None) for alert in ours if alert.message_type == "Cancel"),
        *((None, "no event") for alert in alerts if not alert.event),
    ]
    ended = pd.DataFrame(others, columns=["id", FAULT], dtype="str").assign(**{ENDED: True})
    return gpd.GeoDataFrame(pd.concat([rows, ended], ignore_index=True))


def _zone_shapes(context: Context, urls: set[str]) -> dict[str, shapely.Geometry]:
    """Zones are redrawn about twice a year, so a process keeps those it has seen for the month."""
    known: dict[str, shapely.Geometry] = context.cached("nws-zones", now().month, dict)
    failed: list[str] = []

    def learn(url: str) -> None:
        if len(failed) >= _ZONE_FAILURES:
            return
        try:
            shape = _shape(nws.get(context.http, url).get("geometry"))
        except (Unavailable, NotCovered):
            failed.append(url)
        else:
            if shape is not None:
                known[url] = shape

    with ThreadPoolExecutor(_ZONE_THREADS) as pool:
        list(pool.map(learn, sorted(urls - known.keys())))
    return known


def _shape(geometry: Json | None) -> shapely.Geometry | None:
    if not geometry:
        return None
    shape: shapely.Geometry | None = to_frame([{"geometry": geometry}], ()).geometry[0]
    if isinstance(shape, shapely.GeometryCollection):
        return shapely.union_all(shapely.get_parts(shape))
    return shape


FIRE_ALERTS = Feed(
    "nws-fire-alerts",
    words("feed.red_flags"),
    fetch,
    on_demand=True,
    patience_s=15,
    expect=Expectations(unlisted_share=1 / 6, keeps_shapeless=True),
)
