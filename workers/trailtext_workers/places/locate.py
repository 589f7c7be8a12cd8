"""Makes a `Located` from a point, a named place or part of a trail."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np
import shapely
import tzfpy
from shapely.geometry.base import BaseGeometry

from trailtext.geography.positions import write_position
from trailtext.locales import ENGLISH, words
from trailtext.records.place import Place, Position, Stretch
from trailtext.style import Words
from trailtext.types import METRES_PER_MILE, Heading
from trailtext_workers.context import Context
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.coverage import MILES_PER_DEGREE, state_at
from trailtext_workers.places.gazetteer import landmark_near
from trailtext_workers.places.located import Located

ON_TRAIL_M = METRES_PER_MILE / 2
CORRIDOR = "between "
"""Starts the `ref` of the ground between two places, whose coordinates follow."""

_CORRIDOR_MILES = (2, 15)
"""The least and the most by which that ground reaches to each side."""


def at_point(
    context: Context, name: str, lon: float, lat: float, *, state: str | None = None
) -> Located:
    """A point with no state is taken for bare coordinates, and given a state and a landmark."""
    point, on, stretch = shapely.Point(lon, lat), None, None
    for trail in catalogue.passing(context, lon, lat):
        if (mile := trail.mile_within(lon, lat, ON_TRAIL_M)) is not None:
            on, stretch = trail, _stretch(trail, round(mile, 1), round(mile, 1), None)
            break
    near = None if state else landmark_near(lon, lat, on_trail=on is not None)
    place = _place(name, "point", point, point, state or state_at(point), stretch, near)
    return Located(place, point, on)


def at_position(context: Context, position: Position) -> Located:
    located = at_point(context, write_position(position), position.lon, position.lat)
    return amended(located, given_as="coordinates")


def at_entry(context: Context, entry: Entry) -> Located:
    if entry.outline is None:
        return at_point(context, entry.label, entry.lon, entry.lat, state=entry.state)
    return over_area(entry.label, "region", entry.shape, entry.state)


def over_area(
    name: str, kind: Literal["region", "layer"], shape: BaseGeometry, state: str | None
) -> Located:
    place = _place(name, kind, shape, shape.representative_point(), state)
    return Located(place.model_copy(update={"ref": name}), shape)


def between(start: Entry, end: Entry) -> Located:
    """The ground along the straight line from one place to another."""
    ref = f"{CORRIDOR}{start.lon:.4f} {start.lat:.4f} {end.lon:.4f} {end.lat:.4f}"
    shape = corridor(ref)
    first = start.name if start.state in (None, end.state) else f"{start.name}, {start.state}"
    located = amended(over_area("", "region", shape, state_at(shape)), ref=ref)
    return worded(
        located,
        words(
            "place.route", start=first, end=f"{end.name}, {end.state}" if end.state else end.name
        ),
    )


def corridor(ref: str) -> BaseGeometry:
    """It widens with its length, as roads stray farther from a longer line."""
    ends = np.array(ref.removeprefix(CORRIDOR).split(), dtype=float).reshape(2, 2)
    scale = np.array([math.cos(math.radians(ends[:, 1].mean())), 1]) * MILES_PER_DEGREE
    line = shapely.LineString(ends * scale)
    ground = line.buffer(float(np.clip(line.length / 10, *_CORRIDOR_MILES)), quad_segs=4)
    return shapely.transform(ground, lambda points: points / scale)


@lru_cache(maxsize=16)
def along(
    trail: Trail, start: float, end: float, heading: Heading | None = None, name: str | None = None
) -> Located:
    """One mile, or the stretch between two. Unless it is given a name, its miles name it."""
    low, high = sorted(_rounded(trail, mile) for mile in (start, end))
    stretch = _stretch(trail, low, high, heading)
    middle = trail.point_at((low + high) / 2)
    shape: BaseGeometry = middle
    if low == high:
        near = landmark_near(middle.x, middle.y, on_trail=True)
        title = name or f"{title_of(trail)} mile {low:g}"
        # A trail that ends on a border ends on its own side of it.
        inland = trail.point_at(min(max(low, trail.first_mile + 0.2), trail.last_mile - 0.2))
        place = _place(title, "point", middle, middle, state_at(inland), stretch, near)
    else:
        shape, title = line_of(trail, stretch), name or f"{title_of(trail)} mile {low:g}-{high:g}"
        place = _place(title, "trail", shape, middle, state_at(shape), stretch)
    return amended(Located(place, shape, trail), given_as="name" if name else "mile")


def title_of(trail: Trail) -> str:
    """Its name, with its OpenStreetMap ID if the name alone would not be read as a trail's."""
    is_plain = trail.name.lower().endswith((" trail", " loop", " route"))
    if catalogue.OSM_ID.fullmatch(trail.id) and not is_plain:
        return f"{trail.name} ({trail.id})"
    return trail.name


def line_of(trail: Trail, stretch: Stretch) -> BaseGeometry:
    return trail.between(stretch.from_mile, stretch.to_mile).geometry


def amended(located: Located, **fields: object) -> Located:
    return replace(located, place=located.place.model_copy(update=fields))


def worded(located: Located, names: Words) -> Located:
    return amended(located, name=names[ENGLISH], names=names, given_as="name")


def with_stretch(located: Located, **fields: object) -> Located:
    """A place that is not on a trail stays as it is."""
    stretch = located.place.stretch
    return amended(located, stretch=stretch.model_copy(update=fields)) if stretch else located


def _rounded(trail: Trail, mile: float) -> float:
    """To a tenth, and outwards at the ends, so that a whole trail loses nothing."""
    first, last = math.floor(trail.first_mile * 10) / 10, math.ceil(trail.last_mile * 10) / 10
    if mile <= trail.first_mile:
        return first
    return last if mile >= trail.last_mile else round(mile, 1)


def _stretch(trail: Trail, low: float, high: float, heading: Heading | None) -> Stretch:
    return Stretch(
        trail_id=trail.id, trail_name=trail.name, from_mile=low, to_mile=high, heading=heading
    )


def _place(
    name: str,
    kind: Literal["point", "region", "trail", "layer"],
    shape: BaseGeometry,
    point: shapely.Point,
    state: str | None,
    stretch: Stretch | None = None,
    near: str | None = None,
) -> Place:
    return Place(
        name=name,
        kind=kind,
        lat=point.y,
        lon=point.x,
        bbox=shape.bounds,
        timezone=tzfpy.get_tz(point.x, point.y) or "UTC",
        state=state,
        stretch=stretch,
        near=near,
    )
