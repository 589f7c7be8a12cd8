"""Made-up air quality monitors, in the form of AirNow's hourly files."""

import csv
import io
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta

from trailtext_cli.sample.server import Handler, Request, Response

AIRNOW_FILES_URL = "https://files.airnowtech.org/airnow"

_COLUMNS = (
    "AQSID,SiteName,Status,Latitude,Longitude,GMTOffset,ValidDate,ValidTime,DataSource,"
    "OZONE_AQI,PM10_AQI,PM25_AQI,NO2_AQI,PM25_Measured,PM25"
)
_DELAY = timedelta(minutes=83)
_TOWNS = [
    ("Winthrop", -120.19, 48.47, 168),
    ("Leavenworth", -120.66, 47.6, 112),
    ("North Bend", -121.77, 47.49, 41),
    ("Bend", -121.31, 44.06, 87),
    ("Yreka", -122.63, 41.73, 154),
]


def monitor(
    name: str, lon: float, lat: float, aqi: int | None, **fields: object
) -> dict[str, object]:
    """`aqi` is of PM2.5, and `fields` are raw columns."""
    site = {"AQSID": f"0{name}", "SiteName": name, "Latitude": lat, "Longitude": lon}
    usual = {"Status": "Active", "GMTOffset": -8, "DataSource": "Made-up Air District"}
    return {**site, **usual, "PM25_Measured": 1, "PM25_AQI": aqi, **fields}


def sample_monitors() -> list[dict[str, object]]:
    return [monitor(*town) for town in _TOWNS]


def hourly_file(monitors: Iterable[Mapping[str, object]], hour: datetime) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS.split(","), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    stamp = {"ValidDate": f"{hour:%m/%d/%Y}", "ValidTime": f"{hour:%H}:00"}
    writer.writerows({**stamp, **each} for each in monitors)
    return text.getvalue().encode("cp1252")


def hourly_files(monitors: Iterable[Mapping[str, object]] = ()) -> Handler:
    """Each also has a monitor in Florida, since an empty file is an outage."""
    rows = [monitor("Far Away", -81.5, 27.5, 20), *monitors]

    def answer(request: Request) -> Response:
        hour = datetime.strptime(request.path[-14:] + "Z", "%Y%m%d%H.dat%z")
        is_there = request.path.endswith(f"/{hour:%Y/%Y%m%d/HourlyAQObs_%Y%m%d%H}.dat")
        if not is_there or hour + _DELAY > datetime.now(UTC):
            return Response(b"Not found", 404)
        return Response(hourly_file(rows, hour))

    return answer
