"""The air that people breathe at a place: measured by a monitor, or estimated by a model."""

from pydantic import AwareDatetime

from trailtext.arguments import Location
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.types import Json


class AirQuality(Finding):
    place: Place
    aqi: int
    """The US index: the highest of the pollutants reported."""
    category: str
    """Good, Moderate, Unhealthy for Sensitive Groups, Unhealthy, Very Unhealthy or Hazardous."""
    pollutant: str | None = None
    """The one that sets `aqi`."""
    smoke_aqi: int | None = None
    """The index of PM2.5 alone."""
    pm25: float | None = None
    """Micrograms in a cubic metre."""
    site: str | None = None
    """The monitor, which may be up to 50 miles away. None for an estimate."""
    site_miles: float | None = None
    site_direction: str | None = None
    estimate: bool = False
    observed_at: AwareDatetime
    stale: bool = False
    missing: list[Gap] = []
    credit: str

    @property
    def has_pm25(self) -> bool:
        """If not, `aqi` is of other pollutants and says nothing about smoke."""
        return self.smoke_aqi is not None or self.pm25 is not None

    def brief(self) -> Json:
        return present(
            place=self.place.name,
            aqi=self.aqi,
            category=self.category,
            pollutant=self.pollutant,
            smokeAqi=self.smoke_aqi,
            pm25=self.pm25,
            smokeNotMeasured=not self.has_pm25,
            site=self.site,
            siteMiles=self.site_miles,
            estimate=self.estimate,
            observed=clock(self.observed_at, self.place.timezone),
            stale=self.stale,
            couldNotCheck=[gap.title["en"] for gap in self.missing],
            credit=self.credit,
            note="A coarse model's estimate, which lags new smoke."
            if self.estimate
            else "Preliminary data, from a monitor that may be up to 50 miles away.",
        )


class GetAirQuality(Query):
    """Get the current air quality index (AQI) at ground level near a location."""

    tool = "get_air_quality"
    finding = AirQuality

    location: Location
