"""Outlines of Canada's provinces and territories, cut from those of its time zones.

The US border is exact. A border between provinces that share a zone is drawn roughly.
"""

from collections.abc import Iterator

import shapely
import tzfpy
from shapely.geometry.base import BaseGeometry

# South-east BC keeps Alberta's time. This cuts it out along the Continental Divide.
_WEST_OF_THE_DIVIDE = shapely.from_wkt(
    "POLYGON((-114.06 48.9,-114.06 49,-114.38 49.21,-114.57 49.39,-114.69 49.63,-114.66 50.07,"
    "-114.78 50.36,-115.02 50.57,-115.29 50.63,-115.65 50.87,-116.05 51.23,-116.29 51.45,"
    "-116.65 51.8,-116.92 51.71,-117.32 52.19,-117.73 52.23,-118.24 52.45,-118.45 52.88,"
    "-119 53.13,-121 53.13,-121 48.9,-114.06 48.9))"
)
_EAST_OF_MANITOBA = shapely.from_wkt(
    "POLYGON((-95.15 47,-95.15 52.83,-93.65 53.74,-88.95 56.85,-85 58,-85 47,-95.15 47))"
)
_EAST_OF_THE_OTTAWA = shapely.from_wkt(
    "POLYGON((-79.52 65,-79.52 47.45,-79.44 47.1,-79.13 46.72,-78.7 46.33,-77.7 46.21,"
    "-77.28 46,-77.1 45.85,-76.92 45.8,-76.78 45.87,-76.66 45.6,-76.35 45.46,-76.1 45.52,"
    "-75.83 45.37,-75.7 45.428,-75.62 45.47,-75.2 45.59,-74.9 45.64,-74.62 45.625,"
    "-74.38 45.565,-74.47 45.3,-74.32 45.19,-74.66 45,-74.66 44,-55 44,-55 65,-79.52 65))"
)
_PRINCE_EDWARD_ISLAND = shapely.from_wkt(
    "POLYGON((-64.6 46.7,-63.75 46.2,-62.5 45.87,-61.8 46.4,-63.9 47.2,-64.6 46.7))"
)
_NORTH_OF_60 = shapely.box(-180, 60, 0, 90)

_ZONES = {
    "BC": ("Vancouver", "Fort_Nelson", "Dawson_Creek", "Creston"),
    "AB": ("Edmonton",),
    "SK": ("Regina", "Swift_Current"),
    "MB": ("Winnipeg",),
    "ON": ("Toronto", "Atikokan"),
    "QC": ("Blanc-Sablon",),
    "NB": ("Moncton",),
    "NS": ("Halifax", "Glace_Bay"),
    "NL": ("St_Johns", "Goose_Bay"),
    "YT": ("Whitehorse", "Dawson"),
    "NT": ("Inuvik",),
    "NU": ("Iqaluit", "Rankin_Inlet", "Resolute", "Cambridge_Bay"),
}
_SHARES = {
    "Edmonton": (
        ("BC", _WEST_OF_THE_DIVIDE),
        ("NT", _NORTH_OF_60),
        ("SK", shapely.box(-110.005, 49, -100, 60)),
    ),
    "Winnipeg": (("ON", _EAST_OF_MANITOBA),),
    "Toronto": (("QC", _EAST_OF_THE_OTTAWA),),
    "Atikokan": (("NU", _NORTH_OF_60),),
    "Halifax": (("PE", _PRINCE_EDWARD_ISLAND), ("QC", shapely.box(-68, 47.15, -59.9, 50))),
}
"""The parts of a zone that lie in other provinces."""


def provinces() -> Iterator[tuple[str, BaseGeometry]]:
    """Each part of Canada, with its postal code."""
    for code, cities in _ZONES.items():
        for city in cities:
            rest = time_zone(f"America/{city}")
            for other, area in _SHARES.get(city, ()):
                if not (share := rest & area).is_empty:
                    yield other, share
                    rest -= area
            yield code, rest


def time_zone(name: str) -> BaseGeometry:
    collection = shapely.from_geojson(tzfpy.get_tz_polygon_geojson(name))
    polygons = shapely.get_parts(shapely.get_parts(collection))
    return shapely.make_valid(shapely.MultiPolygon(list(polygons)), method="structure")
