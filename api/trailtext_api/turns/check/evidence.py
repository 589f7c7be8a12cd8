"""The figures that a turn's results hold, and what each of them is a figure of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from trailtext.hazards import FIRE_KINDS
from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import CheckPlace
from trailtext.queries.proximity import MeasureProximity
from trailtext.queries.towns import NearestTowns, Towns
from trailtext.records.place import Place, Position
from trailtext.sources.summary import Summary
from trailtext.wording.names import harmless
from trailtext_api.tools.map_tools import GenerateMap
from trailtext_api.turns.check.figures import Figure, Kind, figures_in, in_digits
from trailtext_api.turns.facts import Facts

_ADVICE = [Figure("number", 911), Figure("hours", 0.5), Figure("hours", 1), Figure("hours", 24)]
_READ_AS_TYPED = (MeasureProximity.tool, CheckPlace.tool, DescribeFire.tool, NearestTowns.tool)
_KEYS: list[tuple[str, Kind]] = [
    (r"within|radius|perday", "scope"),
    (r"miles$", "distance"),
    (r"mile$", "mile"),
    (r"acres$", "size"),
    (r"mph$", "speed"),
    (r"^(?:high|low)f$", "temperature"),
    (r"percent$", "percent"),
    (r"hours$", "hours"),
    (r"count$", "count"),
]
"""What the name of a result's field says of its unit. A new tool's figures need nothing more."""


@dataclass(frozen=True)
class Subject:
    """Something that figures are said of: a fire, a town, a road, or heat."""

    kind: str
    name: str | None
    figures: list[Figure]
    hazard: Hazard | None = None


@dataclass(frozen=True)
class Evidence:
    subjects: list[Subject]
    common: list[Figure]
    """Those that may stand anywhere: when and how far was checked, and what the sender said."""
    loose: list[Figure]
    """Those of other results, which may not be said of a hazard."""
    labels: list[str]
    """Names whose digits and compass words are no figures: I-90, Darlene 3, North Cascades."""

    @classmethod
    def of(cls, facts: Facts) -> "Evidence":
        subjects, places = list(_subjects(facts)), _places(facts)
        labels = [label for place in places for label in (place.name, place.near) if label]
        labels = [
            label.split(",")[0] for label in labels if not re.search(r"\d\.\d|mile \d", label)
        ]
        for hazard in (subject.hazard for subject in subjects if subject.hazard):
            labels += filter(None, (harmless(hazard.status, 32), harmless(hazard.issuer)))
        loose = [
            figure
            for call in facts.calls
            if call.name != GenerateMap.tool and not (call.finding and call.name in _READ_AS_TYPED)
            for figure in _in_result("", call.result)
        ]
        return cls(subjects, [*_ADVICE, *_common(facts, places)], loose, labels)

    @property
    def fires(self) -> list[Subject]:
        return [subject for subject in self.subjects if subject.kind in FIRE_KINDS]


def _subjects(facts: Facts) -> Iterator[Subject]:
    for site in facts.sites:
        for hazard in site.hazards:
            figures = list(_of_hazard(hazard, site.place, facts.now))
            yield Subject(hazard.kind, harmless(hazard.name), figures, hazard)
            if road := hazard.road_before:
                figures = [Figure("mile", road.mile), _along(road.miles_ahead)]
                yield Subject("road", harmless(road.name), figures)
    for found in facts.findings(DescribeFire.tool, FireDetails):
        figures = list(_of_hazard(found.fire, found.place, facts.now))
        for moment in (found.discovered_at, found.previous_at, found.checked_at):
            figures += _of_moment(moment, found.place, facts.now)
        figures += [Figure("size", abs(found.growth_acres))] if found.growth_acres else []
        yield Subject(found.fire.kind, harmless(found.fire.name), figures, found.fire)
    for call in facts.called(Summary.tool):
        for row in (call.result or {}).get("rows", []):
            figures = list(_in_result("", row))
            if "distance_miles" in row:
                figures.append(Figure("distance", row["distance_miles"], way=row.get("direction")))
            if label := harmless(str(row.get("name", "")), 80):
                yield Subject("row", label, figures)
    for towns in facts.findings(NearestTowns.tool, Towns):
        for town in towns.towns:
            figures = [Figure("distance", town.miles, way=town.direction)]
            figures += [Figure("mile", town.trail_mile)] if town.trail_mile is not None else []
            yield Subject("town", town.name, figures)
        if name := re.fullmatch(r"(.+) (?:Fire|Complex)", towns.place.name):
            # The way from a town to the fire is not the way from the fire to the town.
            figures = [Figure("distance", town.miles) for town in towns.towns]
            yield Subject("wildfire", harmless(name[1]), figures)


def _of_hazard(hazard: Hazard, place: Place, now: datetime) -> Iterator[Figure]:
    stretch = place.stretch
    origin = stretch.from_mile if stretch and place.kind == "point" else hazard.trail_mile
    yield Figure("distance", hazard.miles, way=hazard.direction, from_mile=origin)
    if hazard.trail_mile is not None:
        off, way = hazard.off_trail_miles or 0, hazard.off_trail_direction
        yield Figure("distance", off, way=way, from_mile=hazard.trail_mile)
        yield from (
            Figure("mile", mile) for mile in (hazard.trail_mile, *(hazard.crosses_miles or ()))
        )
    if hazard.miles_ahead is not None:
        yield replace(_along(hazard.miles_ahead), from_mile=stretch.from_mile if stretch else None)
    amounts: list[tuple[Kind, float | None]] = [
        ("size", hazard.acres),
        ("percent", hazard.contained),
        ("number", hazard.detections),
    ]
    yield from (Figure(kind, value) for kind, value in amounts if value is not None)
    for moment in (hazard.observed_at, hazard.starts_at, hazard.ends_at):
        yield from _of_moment(moment, place, now)


def _along(miles_ahead: float) -> Figure:
    return Figure("distance", abs(miles_ahead), way="behind" if miles_ahead < 0 else "ahead")


def _of_moment(moment: datetime | None, place: Place, now: datetime) -> Iterator[Figure]:
    if moment:
        local = moment.astimezone(ZoneInfo(place.timezone))
        yield Figure("clock", local.hour * 60 + local.minute)
        yield Figure("date", local.month * 100 + local.day)
        yield Figure("hours", abs((now - moment).total_seconds()) / 3600)


def _places(facts: Facts) -> list[Place]:
    return [site.place for site in facts.sites] + [la.place for la in facts.layers if la.place]


def _common(facts: Facts, places: list[Place]) -> Iterator[Figure]:
    fix = facts.reader.position
    positions: list[Position | None] = [*places, facts.inbound.position, fix]
    for position in filter(None, positions):
        yield from (Figure("degrees", abs(degrees)) for degrees in (position.lat, position.lon))
    for place in places:
        if stretch := place.stretch:
            yield from (Figure("mile", mile) for mile in (stretch.from_mile, stretch.to_mile))
            yield Figure("scope", stretch.to_mile - stretch.from_mile)
    for layer in facts.layers:
        if layer.place:
            yield from _of_moment(layer.checked_at, layer.place, facts.now)
    for site in facts.sites:
        if fix:
            yield from _of_moment(fix.at, site.place, facts.now)
        if found := site.proximity:
            yield from _of_moment(found.checked_at, site.place, facts.now)
            scopes = (found.within_miles, found.range_miles, *(found.assumed_pace or ()))
            yield from (Figure("scope", miles) for miles in scopes if miles)
            yield from (Figure("mile", mile) for mile in found.reach or ())
    # The sender may say where they are and how far they walk, but not where a fire is.
    for figure in figures_in(in_digits(facts.inbound.text)):
        if figure.kind in ("distance", "scope", "number"):
            yield Figure("scope", figure.value)
        elif figure.kind == "hours" and figure.value >= 24:
            yield figure


def _in_result(key: str, value: Any) -> Iterator[Figure]:
    if isinstance(value, dict):
        for name, item in value.items():
            if name not in ("layerId", "datasetId", "layers"):
                yield from _in_result(name.lower(), item)
    elif isinstance(value, list):
        for number, item in enumerate(value, start=1):
            yield from _in_result(key, item)
            if key == "choices":
                yield Figure("number", number)
    elif isinstance(value, str):
        yield from figures_in(value)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        kinds = (kind for words, kind in _KEYS if re.search(words, key))
        yield Figure(next(kinds, "number"), abs(value))
