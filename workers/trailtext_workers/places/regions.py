"""Named areas that are known offline: states, counties, and rough outlines of ranges and regions.

The rough outlines of well-known parks and forests stand in until their agencies' own are fetched.
"""

import csv
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.resources import files

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.geography.jurisdictions import JURISDICTIONS
from trailtext.geography.names import STATE_WORDS
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places import boundaries

REGION_WEIGHT = 100_000
_LANDS = (" Wilderness", " National Forest")
_STATE_WEIGHT = 30_000_000
_COUNTY_WEIGHT = 30_000


def states(towns: list[Entry]) -> Iterator[tuple[Entry, list[str]]]:
    """Each with its names. A province with no outline is the ground that its towns span."""
    outlined = set(boundaries.boundaries().codes.tolist())
    largest = {town.state: town for town in reversed(towns)}
    for code, row in JURISDICTIONS.items():
        outline = partial(boundaries.state_outline, code)
        if code not in outlined:
            outline = partial(_around, [town for town in towns if town.state == code])
        lat, lon = largest[code].lat, largest[code].lon
        entry = Entry(row.name, code, lat, lon, _STATE_WEIGHT, "state", None, outline, row.name)
        yield entry, [word for word, state in STATE_WORDS.items() if state == code]


def counties() -> Iterator[Entry]:
    known = boundaries.boundaries()
    west, south, east, north = known.bounds.T
    lons, lats = ((west + east) / 2).tolist(), ((south + north) / 2).tolist()
    for number, name in enumerate(known.names):
        if name:
            outline, state = partial(boundaries.outline, number), str(known.codes[number])
            lat, lon = lats[number], lons[number]
            yield Entry(name, state, lat, lon, _COUNTY_WEIGHT, "county", None, outline)


def regions() -> Iterator[tuple[Entry, list[str]]]:
    """Each with the names that it goes by."""
    table = files("trailtext.geography").joinpath("data/regions.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(table.splitlines()):
        name, corners = row["name"], [float(number) for number in row["outline"].split()]
        lon, lat = _polygon(corners).centroid.coords[0]
        outline, state = partial(_polygon, corners), row["state"] or None
        entry = Entry(name, state, lat, lon, REGION_WEIGHT, "region", None, outline, name)
        aliases = list(filter(None, row["aliases"].split(";")))
        # A wilderness that shares a range's rough outline keeps its own name.
        own = [alias for alias in aliases if alias.endswith(_LANDS) and not name.endswith(_LANDS)]
        yield entry, [name, *(alias for alias in aliases if alias not in own)]
        yield from ((replace(entry, name=land, qualified=land), [land]) for land in own)


def _around(towns: list[Entry]) -> BaseGeometry:
    return shapely.MultiPoint([(town.lon, town.lat) for town in towns]).convex_hull.buffer(0.1)


def _polygon(corners: list[float]) -> BaseGeometry:
    """Longitude and latitude in turn. Two corners make a box."""
    points = list(zip(corners[::2], corners[1::2], strict=True))
    return shapely.box(*points[0], *points[1]) if len(points) == 2 else shapely.Polygon(points)
