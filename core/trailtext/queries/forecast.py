"""The National Weather Service's forecast for a place."""

from pydantic import AwareDatetime

from trailtext.arguments import Location
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.records.base import Value
from trailtext.records.place import Place
from trailtext.types import Json


class Period(Value):
    name: str
    """In the forecaster's words: "Tonight", "Tuesday"."""
    starts_at: AwareDatetime
    ends_at: AwareDatetime
    daytime: bool
    summary: str
    """In the forecaster's words: "Mostly Sunny"."""
    temperature_f: int | None = None
    """A day's high or a night's low."""
    wind_mph: tuple[int, int] | None = None
    """Lowest and highest, which may be equal."""
    gust_mph: int | None = None
    wind_from: str | None = None
    """Sixteen-point compass direction that the wind blows from. None when it is calm."""
    precipitation_percent: int | None = None

    def brief(self, timezone: str) -> Json:
        return present(
            name=self.name,
            until=clock(self.ends_at, timezone),
            summary=self.summary,
            **{"highF" if self.daytime else "lowF": self.temperature_f},
            windMph=self.wind_mph and sorted(set(self.wind_mph)),
            gustMph=self.gust_mph,
            windFrom=self.wind_from,
            precipitationPercent=self.precipitation_percent,
        )


class Forecast(Finding):
    place: Place
    periods: list[Period]
    """The current one first. Never empty."""
    issued_at: AwareDatetime
    elevation_ft: int | None = None
    """Of the 2.5 km forecast cell, which can lie far above or below the place."""
    stale: bool = False
    credit: str = "NWS"

    def brief(self) -> Json:
        zone = self.place.timezone
        return present(
            place=self.place.name,
            onlyAt=None
            if self.place.kind == "point"
            else f"{self.place.lat:.2f},{self.place.lon:.2f}",
            periods=[period.brief(zone) for period in self.periods],
            issued=clock(self.issued_at, zone),
            elevationFt=self.elevation_ft,
            stale=self.stale,
            credit=self.credit,
        )


class GetForecast(Query):
    """Get the next days' weather and wind at a US location. It holds no red flag warnings: for
    those call retrieve_alert_layer.
    """

    tool = "get_forecast"
    finding = Forecast

    location: Location
