"""Hazards in the terms of a reply: miles, directions, trail miles and what the feed reports."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely

from trailtext.hazards import FIRE_KINDS
from trailtext.queries.hazard import CROSSING_MILES, Crossing, Hazard, shorten
from trailtext.records.base import now
from trailtext.types import Heading
from trailtext_workers.analysis.course import ALONGSIDE_MILES, Approach, course_of
from trailtext_workers.analysis.sightings import Sighting, Walker, shortlist, sight, walker_at
from trailtext_workers.geometry.geodesy import compass, tenths
from trailtext_workers.places.located import Located

NEW_FOR = timedelta(days=1)


def describe(
    frame: gpd.GeoDataFrame,
    located: Located,
    *,
    radius_miles: float,
    limit: int,
    heading: Heading | None = None,
) -> tuple[list[Hazard], int]:
    """Up to `limit` hazards, nearest first, and how many are in range.

    From a trail mile with a heading, those beside the trail ahead are in range and get a place.
    """
    walker = walker_at(located, heading)
    sightings = sight(frame, located, radius_miles, walker)
    chosen = shortlist(sightings, limit, walker)
    return nearest_first(hazard_of(s, located, walker) for s in chosen), len(sightings)


def nearest_first(hazards: Iterable[Hazard]) -> list[Hazard]:
    return sorted(hazards, key=lambda hazard: (hazard.miles, hazard.trail_mile or 0))


def hazard_of(sighting: Sighting, located: Located, walker: Walker | None = None) -> Hazard:
    hazard = Hazard(
        id=sighting.id,
        name=_text(sighting, "name") or "Unnamed",
        kind=sighting.kind,
        miles=tenths(sighting.miles),
        direction=compass(sighting.start, sighting.end) if sighting.miles else None,
        acres=_acres(cell(sighting, "acres")),
        contained=cell(sighting, "contained"),
        unmapped=sighting.kind in FIRE_KINDS and cell(sighting, "mapped") in (False, 0),
        new=(found := moment(sighting, "discovered_at")) is not None and now() - found < NEW_FOR,
        detections=len(sighting.shapes) if sighting.kind == "heat" else None,
        status=_text(sighting, "status"),
        issuer=_text(sighting, "issuer"),
        observed_at=moment(sighting, "observed_at"),
        level=cell(sighting, "level") if sighting.kind == "order" else None,
        starts_at=moment(sighting, "starts_at"),
        ends_at=moment(sighting, "ends_at"),
    )
    if located.trail and (stretch := located.place.stretch):
        course = course_of(located.trail)
        approach = course.approach(sighting.shapes)
        low, high = sorted((stretch.from_mile, stretch.to_mile))
        met = [max(first, low) for first, last in approach.runs if first <= high and last >= low]
        if met:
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
            approach = _note_what_is_ahead(hazard, approach, walker)
        _note_trail(hazard, approach)
    return hazard


def cell(sighting: Sighting, column: str) -> Any:
    """A value of the hazard's nearest row. None if it is null, or there is no such column."""
    value = sighting.frame[column].array[sighting.row] if column in sighting.frame else None
    return None if pd.isna(value) else value


def moment(sighting: Sighting, column: str) -> datetime | None:
    value = cell(sighting, column)
    if not isinstance(value, datetime):
        return None
    time = pd.Timestamp(value)
    return (time if time.tz else time.tz_localize("UTC")).to_pydatetime(warn=False)


def _note_trail(hazard: Hazard, approach: Approach) -> None:
    hazard.trail_mile = round(approach.mile, 1)
    hazard.off_trail_miles = tenths(approach.miles_off)
    hazard.off_trail_direction = approach.direction
    if approach.runs:
        # A closed road that crosses the trail twice does not close the trail between.
        is_brief = all(last - first < CROSSING_MILES for first, last in approach.runs)
        runs = approach.runs[:1] if hazard.kind == "closure" and is_brief else approach.runs
        hazard.crosses_miles = (round(runs[0][0], 1), round(runs[-1][1], 1))


def _note_what_is_ahead(hazard: Hazard, approach: Approach, walker: Walker) -> Approach:
    """Returns the approach with the mile at which the walker would meet it."""
    until = walker.miles_until(approach)
    mile = walker.mile + walker.sign * until
    hazard.miles_ahead = tenths(until) if approach.runs else round(until, 1) + 0.0
    # A road that the hazard covers, or that lies past another arm of it, is no way off the trail.
    arms = [(low, high) for low, high in approach.runs if not low <= walker.mile <= high]
    roads = [
        (ahead, road)
        for road in walker.trail.crossings
        if (ahead := walker.sign * (road.mile - walker.mile)) < until
        and not any(low <= road.mile <= high for low, high in approach.runs)
        and not any((road.mile < low) != (walker.mile < low) for low, _ in arms)
    ]
    if roads and hazard.miles_ahead >= 0:
        ahead, road = max(roads, key=lambda pair: pair[0])
        hazard.road_before = Crossing(
            name=shorten(road.name),
            mile=round(road.mile, 1),
            miles_ahead=round(ahead, 1) + 0.0,
        )
    return approach._replace(mile=mile)


def _text(sighting: Sighting, column: str) -> str | None:
    value = cell(sighting, column)
    return None if value is None else shorten(str(value)) or None


def _acres(acres: float | None) -> float | None:
    """Whole acres, except for a fire so small that they would round it away."""
    return None if acres is None else round(float(acres), 0 if acres >= 10 else 2)
