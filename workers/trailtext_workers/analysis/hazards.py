"""Hazards as seen from a place: miles, directions, trail miles and the last road before each."""

from collections.abc import Iterable

import geopandas as gpd
import shapely

from trailtext.hazards import CLOSURE, ORDER
from trailtext.queries.hazard import CROSSING_MILES, Crossing, Hazard, shorten
from trailtext.queries.proximity import CORRIDOR_MILES
from trailtext.records.place import Stretch
from trailtext.types import Heading
from trailtext_workers.analysis.course import ALONGSIDE_MILES, Approach, Run, course_of, merge
from trailtext_workers.analysis.reported import number, reported
from trailtext_workers.analysis.shortlist import shortlist
from trailtext_workers.analysis.sightings import Sighting, Walker, sight, walker_at
from trailtext_workers.analysis.towns import towns_near
from trailtext_workers.geometry.geodesy import compass, tenths
from trailtext_workers.geometry.trail import RoadCrossing
from trailtext_workers.places.located import Located

_APART_MILES = 5
"""Covered stretches with more open trail than this between them are told apart."""
_MOST_STRETCHES = 3
_BESIDE_MILES = 2


def describe(
    frame: gpd.GeoDataFrame,
    located: Located,
    *,
    radius_miles: float,
    limit: int,
    heading: Heading | None = None,
    kind: str | None = None,
) -> tuple[list[Hazard], int]:
    """The `limit` hazards that matter most, nearest first, and how many are in range.

    From a trail mile with a heading, those beside the trail ahead are in range and get a place.
    """
    walker = walker_at(located, heading)
    sightings = sight(frame, located, radius_miles, walker, kind)
    chosen = shortlist(sightings, limit, walker)
    return nearest_first(hazard_of(s, located, walker) for s in chosen), len(sightings)


def nearest_first(hazards: Iterable[Hazard]) -> list[Hazard]:
    return sorted(hazards, key=lambda hazard: (hazard.miles, hazard.trail_mile or 0))


def hazard_of(sighting: Sighting, located: Located, walker: Walker | None = None) -> Hazard:
    hazard = reported(sighting)
    hazard.direction = compass(sighting.start, sighting.end) if sighting.miles else None
    hazard.closes = closes = _entered_stretch(sighting)
    if hazard.kind == ORDER.name and located.place.kind == "region":
        hazard.town = _town_of(sighting)
    trail, stretch = located.trail, located.place.stretch
    if trail is None or stretch is None:
        return hazard
    course = course_of(trail)
    approach = course.approach(sighting.shapes)
    entered = None
    if closes and closes.trail_id == stretch.trail_id:
        entered = closes.from_mile, closes.to_mile
        approach = approach._replace(runs=sorted([entered, *_outside(approach.runs, entered)]))
    low, high = sorted((stretch.from_mile, stretch.to_mile))
    if met := [max(first, low) for first, last in approach.runs if first <= high and last >= low]:
        is_line = (shapely.get_dimensions(sighting.shapes) == 1).any()
        if is_line and sighting.miles <= ALONGSIDE_MILES:
            hazard.miles, hazard.direction = 0, None
        approach = approach._replace(mile=met[0])
    elif low < high and walker is None:
        mile = course.mile_at(sighting.start)
        approach = Approach(mile, sighting.miles, hazard.direction, approach.runs)
    elif approach.runs:
        edges = (mile for run in approach.runs for mile in run)
        approach = approach._replace(mile=min(edges, key=lambda mile: abs(mile - low)))
    if walker:
        until = walker.miles_until(approach)
        hazard.miles_ahead = tenths(until) if approach.runs else round(until, 1) + 0.0
        hazard.road_before = _last_road(approach, walker) if hazard.miles_ahead >= 0 else None
        approach = approach._replace(mile=walker.mile + walker.sign * until)
    elif low == high and not met and approach.miles_off <= CORRIDOR_MILES:
        walker = Walker(trail, low, 1 if approach.mile > low else -1)
        hazard.road_before = _last_road(approach, walker)
    elif approach.runs:
        is_southbound = stretch.heading == "southbound"
        walker = Walker(trail, high, -1) if is_southbound else Walker(trail, low, 1)
        hazard.road_before = _last_road(approach, walker)
    if walker and approach.runs:
        hazard.road_after = _first_road_past(approach, walker)
    hazard.trail_mile = round(approach.mile, 1)
    hazard.off_trail_miles = tenths(approach.miles_off)
    hazard.off_trail_direction = approach.direction
    if approach.runs:
        hazard.crosses_miles, *hazard.also_crosses = _stretches(hazard, approach, entered)
    return hazard


def _town_of(sighting: Sighting) -> str | None:
    near = towns_near(shapely.GeometryCollection(list(sighting.shapes)), 1)
    return next((gap.town.name for gap in near if gap.miles <= _BESIDE_MILES), None)


def _entered_stretch(sighting: Sighting) -> Stretch | None:
    """The miles that the operator gave for a closure."""
    low, high = number(sighting, "_from_mile"), number(sighting, "_to_mile")
    if low is None or high is None:
        return None
    trail_id, name = sighting.value("_trail_id"), sighting.value("_trail_name")
    return Stretch(trail_id=trail_id, trail_name=name or "", from_mile=low, to_mile=high)


def _outside(runs: list[Run], entered: Run) -> list[Run]:
    """Other miles on the same ground, as where a line doubles back."""
    low, high = entered
    parts = [part for a, b in runs for part in ((a, min(b, low)), (max(a, high), b))]
    return [(a, b) for a, b in parts if b - a >= CROSSING_MILES]


def _stretches(hazard: Hazard, approach: Approach, entered: Run | None) -> list[Run]:
    """The miles that it covers. First come those entered, or else those that the reader meets."""
    runs = approach.runs
    if hazard.kind == CLOSURE.name and all(b - a < CROSSING_MILES for a, b in runs):
        # A closed road that crosses the trail twice does not close the trail between.
        apart = [entered or min(runs, key=lambda run: _miles_to(run, approach.mile))]
    else:
        others, gap_miles = [run for run in runs if run != entered], _APART_MILES
        while len(apart := merge(others, gap_miles)) > _MOST_STRETCHES:
            gap_miles *= 2
        apart.sort(key=lambda run: _miles_to(run, approach.mile))
        apart = [entered, *apart] if entered else apart
    return [run if run == entered else (round(run[0], 1), round(run[1], 1)) for run in apart]


def _miles_to(run: Run, mile: float) -> float:
    return max(run[0] - mile, mile - run[1], 0)


def _last_road(approach: Approach, walker: Walker) -> Crossing | None:
    """The last listed road that a walker comes to before a hazard."""
    until = walker.miles_until(approach)
    # A road that the hazard covers, or that lies past another arm of it, is no way off the trail.
    arms = [(low, high) for low, high in approach.runs if not low <= walker.mile <= high]
    roads = [
        (ahead, road)
        for road in walker.trail.crossings
        if (ahead := walker.sign * (road.mile - walker.mile)) < until
        and not any(low <= road.mile <= high for low, high in approach.runs)
        and not any((road.mile < low) != (walker.mile < low) for low, _ in arms)
    ]
    return _crossing(*max(roads, key=lambda pair: pair[0])) if roads else None


def _first_road_past(approach: Approach, walker: Walker) -> Crossing | None:
    end = max(walker.sign * (mile - walker.mile) for run in approach.runs for mile in run)
    roads = [(walker.sign * (road.mile - walker.mile), road) for road in walker.trail.crossings]
    past = [(ahead, road) for ahead, road in roads if ahead > end >= 0]
    return _crossing(*min(past, key=lambda pair: pair[0])) if past else None


def _crossing(ahead: float, road: RoadCrossing) -> Crossing:
    return Crossing(
        name=shorten(road.name), mile=round(road.mile, 1), miles_ahead=round(ahead, 1) + 0.0
    )
