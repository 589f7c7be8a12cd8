"""Made-up charging stations and cafes, served as AFDC, Open Charge Map and Overpass would."""

import math
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass

from trailtext.types import Json
from trailtext_cli.sample.outline import shifted
from trailtext_cli.sample.server import Handler, Request, Response

AFDC_URL = "https://developer.nlr.gov/api/alt-fuel-stations/v1/nearest.json"
OCM_URL = "https://api.openchargemap.io/v3/poi"
OVERPASS_URL = "https://overpass-api.de/api/interpreter"

_TOWNS = [(-120.66, 47.6), (-121.31, 44.06), (-122.71, 42.19), (-120.18, 39.33), (-116.91, 34.24)]
_NAMES = ["Teapot", "Acorn", "Bobbin", "Lantern", "Juniper", "Thimble", "Walnut", "Sparrow"]
_AMENITIES = re.compile(
    r'\[out:json\]\[timeout:\d+\];\(nwr\[(\w+)~"([^"]+)"\]\(([-\d.,]+)\);\);out center (\d+);'
)


@dataclass(frozen=True)
class Station:
    id: int
    name: str
    lon: float
    lat: float
    fast_ports: int | None = 4
    status: int | None = 50
    """Open Charge Map's code. With None, it does not list the station."""
    cafe: str | None = None
    """Next door."""


class Roadside:
    def __init__(self, stations: Iterable[Station]) -> None:
        self._stations = list(stations)

    def feeds(self) -> dict[str, Handler]:
        return {AFDC_URL: self._afdc, OCM_URL: self._ocm, OVERPASS_URL: self._overpass}

    def _afdc(self, request: Request) -> Response:
        query = request.query
        if "api_key" not in query:
            return Response.json({"error": {"code": "API_KEY_MISSING", "message": "No key."}}, 403)
        limit, offset = int(query.get("limit", 20)), int(query.get("offset", 0))
        if limit > 200 or float(query.get("radius", 5)) > 500:
            return Response.json({"errors": ["Out of range."]}, 422)
        near = self._near(query, float(query.get("radius", 5)))
        if query.get("ev_charging_level") == "dc_fast":
            near = [station for station in near if station.fast_ports]
        page = [_afdc_station(station) for station in near[offset : offset + limit]]
        return Response.json({"total_results": len(near), "fuel_stations": page})

    def _ocm(self, request: Request) -> Response:
        query = request.query
        listed = [s for s in self._near(query, float(query["distance"])) if s.status is not None]
        return Response.json([_ocm_site(s) for s in listed[: int(query.get("maxresults", 100))]])

    def _overpass(self, request: Request) -> Response:
        asked = _AMENITIES.fullmatch(request.form.get("data", ""))
        if asked is None:
            return Response(b"Only amenities are made up here.", 400)
        south, west, north, east = map(float, asked[3].split(","))
        is_asked = asked[1] == "amenity" and re.search(asked[2], "cafe")
        cafes = [
            {"type": "node", "id": s.id, "lat": s.lat + 0.001, "lon": s.lon}
            | {"tags": {"amenity": "cafe", "name": s.cafe}}
            for s in self._stations
            if is_asked and s.cafe and south <= s.lat <= north and west <= s.lon <= east
        ]
        return Response.json({"elements": cafes[: int(asked[4])]})

    def _near(self, query: dict[str, str], miles: float) -> list[Station]:
        lon, lat = float(query["longitude"]), float(query["latitude"])

        def away(station: Station) -> float:
            across = (station.lon - lon) * math.cos(math.radians(lat))
            return 69.1 * math.hypot(across, station.lat - lat)

        return sorted((station for station in self._stations if away(station) <= miles), key=away)


def sample_stations() -> list[Station]:
    rng = random.Random(8)
    return [
        Station(
            1000 * town + number,
            f"{name} Plaza",
            *shifted(*centre, rng.uniform(-14, 14), rng.uniform(-14, 14)),
            fast_ports=rng.choice([None, 2, 4, 8]),
            status=rng.choice([50, 50, 50, 100, None]),
            cafe=rng.choice([f"{name} Cafe", f"{name} Diner", None]),
        )
        for town, centre in enumerate(_TOWNS, start=1)
        for number, name in enumerate(_NAMES)
    ]


def _afdc_station(station: Station) -> Json:
    plug, kw = ("J1772COMBO", 150) if station.fast_ports else ("J1772", 7.2)
    return {
        "id": station.id,
        "station_name": station.name,
        "latitude": station.lat,
        "longitude": station.lon,
        "fuel_type_code": "ELEC",
        "status_code": "E",
        "access_code": "public",
        "access_days_time": "24 hours daily",
        "ev_network": "Made-up Network",
        "ev_dc_fast_num": station.fast_ports,
        "ev_level2_evse_num": None if station.fast_ports else 2,
        "ev_connector_types": [plug],
        "ev_charging_units": [{"connectors": {plug: {"power_kw": kw, "port_count": 1}}}],
    }


def _ocm_site(station: Station) -> Json:
    comment = {"Comment": "A made-up comment.", "Rating": 4, "DateCreated": "2026-06-01T10:00:00Z"}
    return {
        "ID": station.id + 500_000,
        "DataProviderID": 2,
        "DataProvidersReference": str(station.id),
        "AddressInfo": {"Title": station.name, "Latitude": station.lat, "Longitude": station.lon},
        "StatusTypeID": station.status,
        "DateLastStatusUpdate": "2026-06-01T10:00:00Z",
        "UserComments": [comment],
    }
