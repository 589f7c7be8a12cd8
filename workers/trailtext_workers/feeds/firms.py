"""NASA FIRMS: heat seen by the VIIRS instruments on NOAA-20 and NOAA-21."""

import csv
import io
from dataclasses import dataclass
from functools import partial

import geopandas as gpd
import pandas as pd

from trailtext import hazards
from trailtext.errors import Unavailable
from trailtext.locales import words
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import DAY_S, Expectations, Feed, Pace
from trailtext_workers.feeds.geojson import labels, numbers
from trailtext_workers.feeds.screening import FAULT
from trailtext_workers.frames import CRS
from trailtext_workers.http import HttpReply

ROOT = "https://firms.modaps.eosdis.nasa.gov"

_FIELDS = ("latitude", "longitude", "acq_date", "acq_time")
_CONFIDENCE = {"l": "low", "n": "nominal", "h": "high"}
# FIRMS may quote the request, which holds the key, so its own words are never passed on.
_REFUSALS = {
    b"invalid map_key": "FIRMS refused the key in TRAILTEXT_FIRMS_KEY.",
    b"transaction limit": "The FIRMS key has used up its transactions for now.",
    b"invalid source": "FIRMS no longer knows this satellite.",
    b"invalid day range": "FIRMS refused the range of days.",
}


@dataclass(frozen=True)
class Satellite:
    name: str
    file: str
    product: str


@dataclass(frozen=True)
class Area:
    name: str
    file: str
    box: str
    never_cold: bool = False
    """No day passes without heat there, so a file with none is an outage."""


SATELLITES = (
    Satellite("NOAA-20", "noaa-20-viirs-c2/csv/J1_VIIRS_C2", "VIIRS_NOAA20_NRT"),
    Satellite("NOAA-21", "noaa-21-viirs-c2/csv/J2_VIIRS_C2", "VIIRS_NOAA21_NRT"),
)
_USA = Area("usa", "USA_contiguous_and_Hawaii", "-161,17,-64,51", never_cold=True)
_CANADA = Area("canada", "Canada", "-141,41,-52,72")
_ALASKA = Area("alaska", "Alaska", "-180,50,-129,72")


def fetch(satellite: Satellite, area: Area, context: Context) -> gpd.GeoDataFrame:
    if key := context.settings.firms_key:
        # Days are UTC dates, so one day would go empty at midnight UTC.
        url = f"{ROOT}/api/area/csv/{key.get_secret_value()}/{satellite.product}/{area.box}/2"
    else:
        url = f"{ROOT}/data/active_fire/{satellite.file}_{area.file}_24h.csv"
    return _detections(_rows(context.http.request(url, accept=(200, 400))))


def _rows(response: HttpReply) -> pd.DataFrame:
    """Errors are a line of text, sometimes under HTTP 200."""
    first_line = response.body[:2000].partition(b"\n")[0].lower()
    for refusal, reason in _REFUSALS.items():
        if refusal in first_line:
            raise Unavailable(reason)
    if response.status != 200:
        raise Unavailable(f"{response.host} answered HTTP {response.status}.")
    if b"," not in first_line or first_line.lstrip().startswith((b"<", b"{")):
        raise Unavailable(f"{response.host} sent something other than a CSV file.")
    try:
        # Naming the columns to use makes pandas read a row that has too many, not refuse the file.
        rows = pd.read_csv(
            io.BytesIO(response.body),
            dtype="str",
            encoding="utf-8-sig",
            encoding_errors="replace",
            quoting=csv.QUOTE_NONE,
            index_col=False,
            usecols=range(first_line.count(b",") + 1),
        )
    except ValueError:
        raise Unavailable(f"{response.host} sent a broken CSV file.") from None
    if absent := [field for field in _FIELDS if field not in rows]:
        raise Unavailable(f"The feed no longer has the fields {', '.join(absent)}.")
    last = rows.iloc[:, -1]
    if last.tail(1).isna().any() and not response.body.endswith(b"\n"):
        raise Unavailable(f"{response.host} sent a cut-off CSV file.")
    return rows.reindex(columns=[*_FIELDS, "confidence", "frp"])


def _detections(rows: pd.DataFrame) -> gpd.GeoDataFrame:
    lat, lon = numbers(rows["latitude"]), numbers(rows["longitude"])
    # 07:09 comes as 709, 0709 or 07:09, depending on the product.
    stamps = rows["acq_date"] + "T" + rows["acq_time"].str.replace(":", "").str.zfill(4)
    times = pd.to_datetime(stamps, format="%Y-%m-%dT%H%M", utc=True, errors="coerce")
    columns = {
        # A detection recurs, slightly moved, in other regions' files and in faster products.
        "id": lat.round(3).astype("str") + "," + lon.round(3).astype("str") + "@" + stamps,
        "name": "Satellite heat",
        "kind": hazards.HEAT.name,
        "issuer": "NASA FIRMS",
        "confidence": labels(rows["confidence"]).replace(_CONFIDENCE),
        "power_mw": numbers(rows["frp"]),
        "observed_at": times.dt.as_unit("ms"),
        FAULT: pd.Series("an unreadable date", rows.index).where(times.isna()),
    }
    heat = gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(lon, lat), crs=CRS)
    return heat[~heat["id"].duplicated() | heat["id"].isna()]


def _pace(settings: Settings) -> Pace:
    """Each satellite passes about twice a day."""
    return Pace(2 * settings.feed_refresh_s, 2 * settings.feed_stale_s, settings.feed_expired_s)


def _feeds(area: Area, *, on_demand: bool = False) -> tuple[Feed, ...]:
    expect = Expectations(
        quiet_s=DAY_S if area.never_cold else None,
        never_empty=area.never_cold,
        observed_for_s=DAY_S,
    )
    return tuple(
        Feed(
            f"firms-{satellite.name.lower().replace('-', '')}-{area.name}",
            words(f"feed.heat_{area.name}", satellite=satellite.name),
            partial(fetch, satellite, area),
            _pace,
            on_demand,
            expect=expect,
        )
        for satellite in SATELLITES
    )


USA = _feeds(_USA)
CANADA = _feeds(_CANADA)
ALASKA = _feeds(_ALASKA, on_demand=True)
FEEDS = (*USA, *CANADA, *ALASKA)
