"""Public charging stations, from the US Department of Energy's Alternative Fuels Data Center."""

from pydantic import BaseModel, Field

from trailtext.errors import Unavailable
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds.replies import checked
from trailtext_workers.roadside.spots import Circle, SpotRows

URL = "https://developer.nlr.gov/api/alt-fuel-stations/v1/nearest.json"
MOST_MILES = 500
PAGE = 200
MOST_PAGES = 5
COLUMNS = {
    "id": "Int64",
    "name": "str",
    "address": "str",
    "city": "str",
    "network": "str",
    "fast_ports": "Int64",
    "level2_ports": "Int64",
    "max_kw": "float",
    "connectors": "str",
    "hours": "str",
}
_REFUSALS = {
    403: "AFDC refused the key in TRAILTEXT_AFDC_KEY.",
    429: "AFDC is limiting our requests. Without TRAILTEXT_AFDC_KEY it allows 50 a day.",
}


class _Connector(BaseModel):
    power_kw: float | None = None


class _Unit(BaseModel):
    connectors: dict[str, _Connector] = {}


class _Station(BaseModel):
    id: int
    station_name: str | None
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    ev_dc_fast_num: int | None
    fuel_type_code: str = "ELEC"
    status_code: str = "E"
    access_code: str | None = "public"
    street_address: str | None = None
    city: str | None = None
    access_days_time: str | None = None
    ev_network: str | None = None
    ev_level2_evse_num: int | None = None
    ev_connector_types: list[str] | None = None
    ev_charging_units: list[_Unit] | None = None


class _Page(BaseModel):
    total_results: int
    fuel_stations: list[_Station]


def stations(context: Context, circle: Circle, fast_only: bool) -> SpotRows:
    """Those that are built and open to all. They come nearest first: a cut loses the farthest."""
    key = context.settings.afdc_key
    params: dict[str, str | int | float] = {
        "api_key": key.get_secret_value() if key else "DEMO_KEY",
        "latitude": circle.lat,
        "longitude": circle.lon,
        "radius": circle.miles,
        "fuel_type": "ELEC",
        "access": "public",
        "status": "E",
        "country": "all",
        "limit": PAGE,
    }
    if fast_only:
        params["ev_charging_level"] = "dc_fast"
    found: dict[int, _Station] = {}
    for number in range(MOST_PAGES):
        asked = params | {"offset": number * PAGE}
        response = context.http.request(URL, asked, accept=(200, *_REFUSALS))
        if response.status != 200:
            raise Unavailable(_REFUSALS[response.status])
        page = checked(_Page, response.json())
        found |= {station.id: station for station in page.fuel_stations}
        if len(page.fuel_stations) < PAGE or len(found) >= page.total_results:
            break
    rows = [
        _row(station)
        for station in found.values()
        if (station.fuel_type_code, station.status_code) == ("ELEC", "E")
        and station.access_code != "private"
        and (station.ev_dc_fast_num or not fast_only)
    ]
    return SpotRows(rows, is_whole=len(found) >= page.total_results)


def _row(station: _Station) -> Json:
    plugs = [plug for unit in station.ev_charging_units or () for plug in unit.connectors.values()]
    return {
        "id": station.id,
        "name": station.station_name,
        "address": station.street_address,
        "city": station.city,
        "network": station.ev_network,
        "fast_ports": station.ev_dc_fast_num or 0,
        "level2_ports": station.ev_level2_evse_num or 0,
        "max_kw": max((plug.power_kw for plug in plugs if plug.power_kw), default=None),
        "connectors": " ".join(station.ev_connector_types or ()) or None,
        "hours": station.access_days_time,
        "lat": station.latitude,
        "lon": station.longitude,
    }
