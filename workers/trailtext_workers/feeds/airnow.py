"""AirNow's hourly files: every monitor's latest reading, with no key."""

import csv
from datetime import datetime, timedelta
from itertools import islice

import geopandas as gpd
import pandas as pd

from trailtext.decoding import decode
from trailtext.errors import Unavailable
from trailtext.locales import words
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import HOUR_S, Expectations, Feed, Pace
from trailtext_workers.feeds.geojson import labels, numbers
from trailtext_workers.feeds.screening import FAULT
from trailtext_workers.frames import CRS

ROOT = "https://files.airnowtech.org/airnow"
POLLUTANTS = {"pm25_aqi": "PM2.5", "ozone_aqi": "O3", "pm10_aqi": "PM10", "no2_aqi": "NO2"}
"""By column, as AirNow's API names them."""

_FIELDS = ("AQSID", "SiteName", "Latitude", "Longitude", "ValidDate", "ValidTime", "PM25_AQI")
_OPTIONAL = ("DataSource", "PM25", "OZONE_AQI", "PM10_AQI", "NO2_AQI")
_HOURS_BACK = 4
_HIGHEST_AQI = 5000
"""The index has no top, and the worst smoke reads in the thousands."""


def fetch(context: Context) -> gpd.GeoDataFrame:
    """The newest file is incomplete at first, so the one before it fills in."""
    files = (_file(context, now() - timedelta(hours=n)) for n in range(1, _HOURS_BACK + 1))
    found = list(islice((rows for rows in files if rows is not None), 2))
    if not found:
        raise Unavailable(f"AirNow has no file for the last {_HOURS_BACK} hours.")
    readings = _readings(pd.concat(found, ignore_index=True))
    best = readings.sort_values("pm25_aqi", key=pd.isna, kind="stable")
    return best[~best["id"].duplicated() | best["id"].isna()]


def _file(context: Context, hour: datetime) -> pd.DataFrame | None:
    """None until it appears, about 80 minutes after its hour starts."""
    url = f"{ROOT}/{hour:%Y/%Y%m%d}/HourlyAQObs_{hour:%Y%m%d%H}.dat"
    response = context.http.request(url, accept=(200, 404))
    if response.status == 404:
        return None
    # Each line is read alone, so that a stray quotation mark costs only that line.
    header, *rows = (
        next(csv.reader([line])) for line in decode(response.body).splitlines() or [""]
    )
    if len(header) < 2 or header[0].lstrip().startswith(("<", "{")):
        raise Unavailable(f"{response.host} sent something other than a CSV file.")
    if absent := [name for name in _FIELDS if name not in header]:
        raise Unavailable(f"The feed no longer has the fields {', '.join(absent)}.")
    wanted = {name: header.index(name) for name in (*_FIELDS, *_OPTIONAL) if name in header}
    whole = [row for row in rows if len(row) >= len(header)]
    table = pd.DataFrame({name: [row[n] for row in whole] for name, n in wanted.items()})
    broken = sum(bool(row) for row in rows) - len(whole)
    table = table.reindex(range(len(whole) + broken), columns=[*_FIELDS, *_OPTIONAL])
    return table.astype(object)


def _readings(rows: pd.DataFrame) -> gpd.GeoDataFrame:
    """Those that have a value. A blank is not zero, and a missing value may be sent as -999."""
    given = pd.DataFrame({name: numbers(rows[name.upper()]) for name in POLLUTANTS})
    indices = given.where((given >= 0) & (given <= _HIGHEST_AQI))
    stamps = labels(rows["ValidDate"]) + " " + labels(rows["ValidTime"])
    times = pd.to_datetime(stamps, format="%m/%d/%Y %H:%M", utc=True, errors="coerce")
    fault = pd.Series("an impossible reading", rows.index).where((given > _HIGHEST_AQI).any(axis=1))
    columns = {
        "id": labels(rows["AQSID"]),
        "name": labels(rows["SiteName"], 60),
        "kind": "monitor",
        "issuer": labels(rows["DataSource"]),
        **{name: indices[name] for name in POLLUTANTS},
        "pm25": numbers(rows["PM25"]).where(indices["pm25_aqi"].notna()),
        "observed_at": times.dt.as_unit("ms"),
        FAULT: fault.mask(times.isna(), "an unreadable date"),
    }
    points = gpd.points_from_xy(numbers(rows["Longitude"]), numbers(rows["Latitude"]), crs=CRS)
    readings = gpd.GeoDataFrame(columns, geometry=points)
    return readings[indices.notna().any(axis=1) | readings[FAULT].notna()]


def _pace(settings: Settings) -> Pace:
    return Pace(4 * settings.feed_refresh_s, 2 * settings.feed_stale_s, settings.feed_expired_s)


MONITORS = Feed(
    "airnow-monitors",
    words("gap.air_monitors"),
    fetch,
    _pace,
    on_demand=True,
    expect=Expectations(
        quiet_s=5 * HOUR_S, never_empty=True, observed_for_s=12 * HOUR_S, unlisted_share=0
    ),
)
