"""Named areas: states, counties, and rough outlines of ranges, parks and forests."""

import csv
from collections.abc import Iterator
from functools import partial
from importlib.resources import files

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.geography.names import STATE_WORDS, STATES
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places.boundaries import boundaries, state_outline

REGION_WEIGHT = 1000
_COUNTY_WEIGHT = 3
_EVERYDAY_WORDS = {"hi", "in", "me", "oh", "ok", "as", "id", "la"}
"""Alone, these are not postal codes."""


def regions() -> Iterator[tuple[Entry, list[str]]]:
    """Each with the names that it goes by."""
    known = boundaries()
    west, south, east, north = shapely.bounds(known.shapes).T
    lons, lats = (west + east) / 2, (south + north) / 2
    for code, name in STATES.items():
        first = int((known.codes == code).argmax())
        words = [w for w, state in STATE_WORDS.items() if state == code]
        outline = partial(state_outline, code)
        entry = Entry(name, code, lats[first], lons[first], REGION_WEIGHT, None, outline, name)
        yield entry, [word for word in words if word not in _EVERYDAY_WORDS]
    for number, name in enumerate(known.names):
        if name:
            county = partial(known.shapes.item, number)
            state = str(known.codes[number])
            yield (
                Entry(name, state, lats[number], lons[number], _COUNTY_WEIGHT, None, county),
                [name],
            )
    table = files("trailtext.geography").joinpath("data/regions.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(table.splitlines()):
        name, corners = row["name"], [float(number) for number in row["outline"].split()]
        entry = Entry(
            name,
            row["state"] or None,
            corners[1],
            corners[0],
            REGION_WEIGHT,
            outline=partial(_polygon, corners),
            qualified=name,
        )
        yield entry, [name, *filter(None, row["aliases"].split(";"))]


def _polygon(corners: list[float]) -> BaseGeometry:
    """Longitude and latitude in turn. Two corners make a box."""
    points = list(zip(corners[::2], corners[1::2], strict=True))
    return shapely.box(*points[0], *points[1]) if len(points) == 2 else shapely.Polygon(points)
