"""The National Weather Service's API: its grid of points, and their forecasts."""

import re
from collections.abc import Mapping

from pydantic import AwareDatetime

from trailtext.errors import NotCovered, Unavailable
from trailtext.queries.forecast import Period
from trailtext.records.base import Value
from trailtext.records.place import Position
from trailtext.types import KM_PER_MILE, Json
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import HOUR_S
from trailtext_workers.feeds.lookups import cell, remembered
from trailtext_workers.feeds.replies import checked
from trailtext_workers.http import Http

ROOT = "https://api.weather.gov"
ASK_ELSEWHERE = "The US weather service does not cover this place. In Canada, see weather.gc.ca."

_HEADERS = {"Accept": "application/geo+json"}
_FEET_PER_METRE = 3.28084
_GUSTS = re.compile(r"gusts (?:as high as|up to|to) (\d+) mph")


class Point(Value):
    """Where to ask about a position."""

    forecast: str | None
    fire_weather_zone: str | None = None


class _Quantity(Value):
    value: float | None = None


class _Period(Value):
    name: str
    start_time: AwareDatetime
    end_time: AwareDatetime
    is_daytime: bool = True
    temperature: float | None
    temperature_unit: str = "F"
    wind_speed: str | None
    wind_direction: str | None
    probability_of_precipitation: _Quantity | None = None
    short_forecast: str
    detailed_forecast: str = ""


class _Forecast(Value):
    update_time: AwareDatetime
    elevation: _Quantity | None = None
    periods: list[_Period]


class Outlook(Value):
    issued_at: AwareDatetime
    elevation_ft: int | None
    periods: list[Period]


def get(http: Http, url: str, params: Mapping[str, str] | None = None) -> Json:
    """Replies link to one another, but only links within the service are followed."""
    if not url.startswith(f"{ROOT}/"):
        raise Unavailable("The weather service linked to another host.")
    response = http.request(url, params, headers=_HEADERS, accept=(200, 404, 500))
    if response.status == 500:  # frequent, and usually gone at once
        response = http.request(url, params, headers=_HEADERS, accept=(200, 404))
    if response.status == 404:
        if b"InvalidPoint" in response.body or b"MarineForecastNotSupported" in response.body:
            raise NotCovered(ASK_ELSEWHERE)
        raise Unavailable(f"{response.host} answered HTTP 404.")
    reply = response.json()
    if not isinstance(reply, dict):
        raise Unavailable(f"{response.host} sent something other than GeoJSON.")
    return reply


def coordinates(position: Position) -> str:
    """As the service writes them: any other form is redirected."""
    return ",".join(f"{x:.4f}".rstrip("0").rstrip(".") for x in (position.lat, position.lon))


def point(http: Http, position: Position) -> Point:
    return checked(Point, get(http, f"{ROOT}/points/{coordinates(position)}").get("properties"))


def known_point(context: Context, position: Position) -> Point:
    """The grid is rarely redrawn. Fire zones follow ridges, hence the fine cell."""

    def fetch() -> Json:
        return point(context.http, position).model_dump()

    return Point.model_validate(remembered(context, f"point {cell(position, 3)}", HOUR_S, fetch))


def outlook(http: Http, where: Point) -> Outlook:
    if where.forecast is None:
        raise NotCovered("The National Weather Service has no forecast for this place.")
    forecast = checked(_Forecast, get(http, where.forecast).get("properties"))
    metres = forecast.elevation.value if forecast.elevation else None
    return Outlook(
        issued_at=forecast.update_time,
        elevation_ft=None if metres is None else round(metres * _FEET_PER_METRE),
        periods=[_period(period) for period in forecast.periods],
    )


def _period(given: _Period) -> Period:
    degrees = given.temperature
    if degrees is not None and given.temperature_unit == "C":
        degrees = degrees * 9 / 5 + 32
    wind = given.wind_speed or ""
    per_mph = KM_PER_MILE if "km" in wind else 1
    speeds = [round(int(speed) / per_mph) for speed in re.findall(r"\d+", wind)]
    gusts = _GUSTS.search(given.detailed_forecast)
    chance = (given.probability_of_precipitation or _Quantity()).value
    return Period(
        name=given.name[:30],
        starts_at=given.start_time,
        ends_at=given.end_time,
        daytime=given.is_daytime,
        summary=given.short_forecast[:80],
        temperature_f=None if degrees is None else round(degrees),
        wind_mph=(min(speeds), max(speeds)) if speeds else None,
        gust_mph=int(gusts[1]) if gusts else None,
        wind_from=(given.wind_direction or "")[:3] or None,
        precipitation_percent=None if chance is None else round(chance),
    )
