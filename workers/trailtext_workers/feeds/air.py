"""Air quality: AirNow's monitors, and Open-Meteo's model."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, NaiveDatetime

from trailtext.errors import NotCovered, Unavailable
from trailtext.queries.air_quality import AirQuality
from trailtext.records.base import Value
from trailtext.records.place import Place
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds.replies import checked

AIRNOW_URL = "https://www.airnowapi.org/aq/observation/current/ziplatlong/"
OPEN_METEO_URL = "https://air-quality-api.open-meteo.com/v1/air-quality"
OPEN_METEO_PAID_URL = "https://customer-air-quality-api.open-meteo.com/v1/air-quality"

_CATEGORIES = (
    (50, "Good"),
    (100, "Moderate"),
    (150, "Unhealthy for Sensitive Groups"),
    (200, "Unhealthy"),
    (300, "Very Unhealthy"),
)
_STANDARD_HOURS = {"A": -4, "E": -5, "C": -6, "M": -7, "P": -8, "AK": -9, "H": -10}


class _Reading(Value):
    date_observed: str
    hour_observed: str
    local_time_zone: str
    parameter_name: str
    aqi: int | None = Field(alias="nowcastAQI")
    aqi_category_name: str | None = None
    site_name: str | None = None
    reporting_agency: str | None = None


class _Current(BaseModel):
    time: NaiveDatetime
    us_aqi: float | None
    pm2_5: float | None


class _Estimate(BaseModel):
    utc_offset_seconds: int
    current: _Current


def measured(context: Context, place: Place) -> AirQuality:
    """From the nearest AirNow monitor of each pollutant."""
    params = {
        "format": "application/json",
        "latitude": f"{place.lat:.2f}",
        "longitude": f"{place.lon:.2f}",
        "API_KEY": context.settings.secret("airnow_key"),
    }
    response = context.http.request(AIRNOW_URL, params, accept=(200, 401))
    if response.status == 401:
        raise Unavailable("AirNow refused the key in TRAILTEXT_AIRNOW_KEY.")
    reply = response.json()
    if reply == [] or (isinstance(reply, dict) and b"no observations" in response.body.lower()):
        raise NotCovered("No air quality monitor is reporting within 50 miles.")
    if not isinstance(reply, list):
        raise Unavailable("AirNow reported an error instead of readings.")
    readings = [checked(_Reading, row) for row in reply]
    known = [(r.aqi, r) for r in readings if r.aqi is not None and r.aqi >= 0]
    if not known:
        raise Unavailable("The nearest air quality monitors have no reading now.")
    aqi, worst = max(known, key=lambda pair: pair[0])
    return AirQuality(
        place=place,
        aqi=aqi,
        category=(worst.aqi_category_name or category(aqi))[:40],
        pollutant=worst.parameter_name[:20],
        smoke_aqi=next((value for value, r in known if r.parameter_name == "PM2.5"), None),
        site=worst.site_name and worst.site_name[:60],
        observed_at=_observed_at(worst, place),
        credit=", ".join(filter(None, [(worst.reporting_agency or "")[:80], "AirNow"])),
    )


def may_estimate(settings: Settings) -> bool:
    """Open-Meteo's terms are for the operator to accept."""
    return settings.open_meteo or settings.open_meteo_key is not None


def estimated(context: Context, place: Place) -> AirQuality:
    key = context.settings.open_meteo_key
    params = {
        "latitude": f"{place.lat:.2f}",
        "longitude": f"{place.lon:.2f}",
        "current": "us_aqi,pm2_5",
    } | ({"apikey": key.get_secret_value()} if key else {})
    response = context.http.request(OPEN_METEO_PAID_URL if key else OPEN_METEO_URL, params)
    estimate = checked(_Estimate, response.json())
    current = estimate.current
    if current.us_aqi is None:
        raise Unavailable("Open-Meteo has no estimate for this place now.")
    return AirQuality(
        place=place,
        aqi=round(current.us_aqi),
        category=category(round(current.us_aqi)),
        pm25=current.pm2_5,
        estimate=True,
        observed_at=current.time.replace(tzinfo=UTC)
        - timedelta(seconds=estimate.utc_offset_seconds),
        credit="Open-Meteo, CAMS",
    )


def category(aqi: int) -> str:
    return next((name for top, name in _CATEGORIES if aqi <= top), "Hazardous")


def _observed_at(reading: _Reading, place: Place) -> datetime:
    """The monitor gives its own zone, as "PDT", and may lie in another than the place."""
    try:
        local = datetime.fromisoformat(f"{reading.date_observed.strip()}T{reading.hour_observed}")
    except ValueError:
        raise Unavailable("The feed's dateObserved or hourObserved cannot be read.") from None
    zone = reading.local_time_zone
    if (hours := _STANDARD_HOURS.get(zone[:-2])) is None:
        return local.replace(tzinfo=ZoneInfo(place.timezone)).astimezone(UTC)
    return local.replace(tzinfo=UTC) - timedelta(hours=hours + zone.endswith("DT"))
