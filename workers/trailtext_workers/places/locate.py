"""Makes a `Located` from a point, a named place or part of a trail."""

import math
from functools import lru_cache
from typing import Literal

import shapely
import tzfpy
from shapely.geometry.base import BaseGeometry

from trailtext.records.place import Place, Stretch
from trailtext.types import METRES_PER_MILE, Heading
from trailtext_workers.context import Context
from trailtext_workers.feeds import pcta
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.coverage import state_at
from trailtext_workers.places.gazetteer import landmark_near
from trailtext_workers.places.located import Located
from trailtext_workers.places.phrases import NAMED_TRAIL
from trailtext_workers.trails import pct

ON_TRAIL_M = METRES_PER_MILE / 2


def at_point(
    context: Context, name: str, lon: float, lat: float, *, state: str | None = None
) -> Located:
    """A point with no state is taken for bare coordinates, and given a state and a landmark."""
    point = shapely.Point(lon, lat)
    trail, stretch = pct.if_fetched(context), None
    if trail is not None and (mile := trail.mile_within(lon, lat, ON_TRAIL_M)) is not None:
        stretch = _stretch(trail, round(mile, 1), round(mile, 1), None)
    near = None if state else landmark_near(lon, lat, on_trail=stretch is not None)
    place = _place(name, "point", point, point, state or state_at(point), stretch, near)
    return Located(place, point, trail if stretch else None)


def at_entry(context: Context, entry: Entry) -> Located:
    if entry.outline is None:
        return at_point(context, entry.label, entry.lon, entry.lat, state=entry.state)
    return over_area(entry.label, "region", entry.shape, entry.state)


def over_area(
    name: str, kind: Literal["region", "layer"], shape: BaseGeometry, state: str | None
) -> Located:
    place = _place(name, kind, shape, shape.representative_point(), state)
    return Located(place.model_copy(update={"ref": name}), shape)


@lru_cache(maxsize=16)
def along(
    trail: Trail, start: float, end: float, heading: Heading | None = None, name: str | None = None
) -> Located:
    """One mile, or the stretch between two. Unless it is given a name, its miles name it."""
    low, high = sorted(_rounded(trail, mile) for mile in (start, end))
    stretch = _stretch(trail, low, high, heading)
    middle = trail.point_at((low + high) / 2)
    if low == high:
        near = landmark_near(middle.x, middle.y, on_trail=trail.id == pcta.ID)
        name = name or f"{title_of(trail)} mile {low:g}"
        # A trail that ends on a border ends on its own side of it.
        inland = trail.point_at(min(max(low, trail.first_mile + 0.2), trail.last_mile - 0.2))
        place = _place(name, "point", middle, middle, state_at(inland), stretch, near)
        return Located(place, middle, trail)
    line = line_of(trail, stretch)
    name = name or f"{title_of(trail)} mile {low:g}-{high:g}"
    return Located(_place(name, "trail", line, middle, state_at(line), stretch), line, trail)


def title_of(trail: Trail) -> str:
    """Its name, with its OpenStreetMap ID if the name alone would not be read as a trail's."""
    named = NAMED_TRAIL.fullmatch(trail.name)
    if catalogue.OSM_ID.fullmatch(trail.id) and (named is None or named[2]):
        return f"{trail.name} ({trail.id})"
    return trail.name


def line_of(trail: Trail, stretch: Stretch) -> BaseGeometry:
    return trail.between(stretch.from_mile, stretch.to_mile).geometry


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
