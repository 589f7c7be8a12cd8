"""measure_proximity: the hazards in view from a place, and how far the search for them went."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import geopandas as gpd

from trailtext.errors import BadInput, NotCovered, NotFound, Unavailable
from trailtext.geography.jurisdictions import COVERED
from trailtext.hazards import FIRE_KINDS
from trailtext.hazards.registry import Kinds, kinds
from trailtext.queries.proximity import MeasureProximity, Proximity
from trailtext.records.gap import Gap, distinct
from trailtext.records.layer import Layer
from trailtext.records.place import Place
from trailtext.sources.registry import sources
from trailtext.sources.wildfire import Wildfires
from trailtext_workers.analysis.extremes import biggest, nearest_beyond
from trailtext_workers.analysis.growth import measure_previous
from trailtext_workers.analysis.hazards import hazard_of, nearest_first
from trailtext_workers.analysis.reach import ASSUMED_PACE, reachable
from trailtext_workers.analysis.searched import searched_around
from trailtext_workers.analysis.shortlist import shortlist
from trailtext_workers.analysis.sightings import Sighting, Walker, sight, walker_at
from trailtext_workers.context import Context
from trailtext_workers.places.coverage import jurisdictions
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild, resolve
from trailtext_workers.sources.renewal import current_layers

LIMIT = 6
_BRIEF_BYTES = 1900
_DEFAULT_RADIUS_MILES = 30
_NOWHERE = -1


@dataclass(frozen=True)
class _Search:
    """A hazard layer that holds data, and the ground that it was fetched for."""

    layer: Layer
    frame: gpd.GeoDataFrame | None
    area: Located | None

    def around(self, located: Located) -> float:
        """The miles around a place that it speaks for. Negative if it misses some of the place."""
        if self.area is None:
            return _NOWHERE
        radius_miles = self.layer.radius_miles or 0
        miles = searched_around(located, self.area, radius_miles)
        if miles != radius_miles:
            # Rounded down, but not for the metres by which two spellings of one place differ.
            miles = math.floor(miles * 10 + 0.1) / 10 if miles >= 0.1 else _NOWHERE
        if miles >= 0 and located.place != self.area.place:
            # A radius can reach over a border, to ground that the source does not cover.
            known = COVERED if self.layer.source == Wildfires.name else frozenset()
            if (rest := jurisdictions(located) - known) and rest - jurisdictions(self.area):
                return _NOWHERE
        return miles

    def replaces(self, older: "_Search") -> bool:
        return (
            self.layer.source == older.layer.source
            and older.area is not None
            and self.around(older.area) >= (older.layer.radius_miles or 0)
        )


def answer(query: MeasureProximity, context: Context) -> Proximity:
    searches, failed = _searches(context)
    located = resolve(context, query.location) if query.location else _most_specific(searches)
    walker = walker_at(located, query.heading)
    reach, start = None, located.place.stretch
    if query.miles_per_day or query.days:
        located, reach = reachable(located, walker, query.miles_per_day, query.days)

    covered: dict[str, float] = {}
    for search in searches:
        if (miles := search.around(located)) >= 0:
            covered[search.layer.source] = max(miles, covered.get(search.layer.source, 0))
    if not covered:
        raise _unsearched(context, searches, failed, query, located if reach else None)
    widest = max(*covered.values(), *(s.layer.radius_miles or 0 for s in searches))
    range_miles = query.radius_miles or widest or _DEFAULT_RADIUS_MILES
    within_miles = min((miles for miles in covered.values() if miles), default=None)

    sightings = _sightings(kinds(context.settings), searches, located, range_miles, walker)
    layers = [search.layer for search in searches if search.layer.source in covered]
    gaps = [*failed, *(s.layer for s in searches if s.layer.source not in covered)]
    missing = [_gap(layer) for layer in gaps] + [part for la in layers for part in la.missing]
    fire_count = sum(sighting.kind in FIRE_KINDS for sighting in sightings)
    finding = Proximity(
        place=located.place,
        nearest=[],
        fire_count=fire_count if Wildfires.name in covered else None,
        within_miles=within_miles and min(within_miles, range_miles),
        range_miles=range_miles,
        reach=reach,
        start_mile=start.from_mile if reach and start else None,
        assumed_pace=ASSUMED_PACE if reach and not query.miles_per_day else None,
        checked_at=min((layer.checked_at for layer in layers if layer.checked_at), default=None),
        stale=any(layer.stale for layer in layers),
        missing=distinct(missing),
    )
    hazards = [hazard_of(s, located, walker) for s in shortlist(sightings, LIMIT, walker)]
    for hazard in hazards:
        measure_previous(context, hazard, located)
    if Wildfires.name in covered:
        finding.biggest = biggest(sightings, located, walker, hazards)
    if Wildfires.name in covered and query.beyond:
        finding.nearest_beyond = nearest_beyond(context, sightings, located, walker)
    while True:
        finding.nearest, finding.more = nearest_first(hazards), len(sightings) - len(hazards)
        if len(hazards) <= 1 or len(json.dumps(finding.brief())) <= _BRIEF_BYTES:
            return finding
        hazards.pop()


def _gap(layer: Layer) -> Gap:
    reason: Final = "not_covered" if layer.status == "not_covered" else "unavailable"
    return Gap(title=layer.title, reason=reason)


def _searches(context: Context) -> tuple[list[_Search], list[Layer]]:
    """The hazard layers that hold data and those that failed. Newest first, and none replaced."""
    layers = [layer for layer in current_layers(context) if layer.role == "hazard"]
    if not layers:
        raise BadInput(f"There is no hazard layer to measure. Call {Wildfires.tool} first.")
    searches: list[_Search] = []
    failed: list[Layer] = []
    for layer in sorted(layers, key=lambda layer: -layer.order):
        try:
            search = _open(context, layer)
        except Unavailable:
            if not any(newer.layer.source == layer.source for newer in searches):
                failed.append(layer)
        else:
            if not any(newer.replaces(search) for newer in searches):
                searches.append(search)
    if not searches:
        raise _failure(failed)
    return searches, failed


def _open(context: Context, layer: Layer) -> _Search:
    if layer.status != "queued":
        layer = context.layer(layer.id)
    try:
        area = rebuild(context, layer.place) if layer.place else None
    except NotFound:
        area = None
    return _Search(layer, context.features(layer) if layer.blob else None, area)


def _failure(failed: Sequence[Layer]) -> NotCovered | Unavailable:
    said = " ".join(f"{la.id}: {(la.note or 'No data.')[:200]}" for la in failed[:3])
    if all(layer.status == "not_covered" for layer in failed):
        return NotCovered(said)
    return Unavailable(f"Could not check, which is not an all-clear. {said}")


def _most_specific(searches: Sequence[_Search]) -> Located:
    areas = [search.area for search in searches if search.area]
    if not areas:
        raise BadInput("Give a location to measure from.")
    return min(areas, key=lambda area: _extent(area.place))


def _extent(place: Place) -> tuple[bool, float]:
    west, south, east, north = place.bbox
    is_point = place.kind == "point"
    return not is_point, 0 if is_point else math.hypot((east - west) % 360, north - south)


def _unsearched(
    context: Context,
    searches: Sequence[_Search],
    failed: Sequence[Layer],
    query: MeasureProximity,
    stretch: Located | None,
) -> BadInput:
    tools = {source.name: tool for tool, source in sources(context.settings).items()}
    names = [layer.source for layer in (*(search.layer for search in searches), *failed)]
    needed = [tools[name] for name in dict.fromkeys(names) if name in tools] or [Wildfires.tool]
    location = stretch.place.name if stretch else query.location or "that place"
    return BadInput(
        f"The layers were fetched for other ground, so they say nothing about all of this place. "
        f"Call {' and '.join(needed[:4])} with location {location[:100]!r}, then measure again."
    )


def _sightings(
    known_kinds: Kinds,
    searches: Sequence[_Search],
    located: Located,
    radius_miles: float,
    walker: Walker | None,
) -> list[Sighting]:
    """Where layers of one source overlap, the newest one's account of a hazard stands."""
    found: list[Sighting] = []
    known: set[tuple[str, str]] = set()
    for search in searches:
        if search.frame is not None:
            source = search.layer.source
            kind = known_kinds.of_source(source)
            seen = sight(search.frame, located, radius_miles, walker, kind.name if kind else None)
            found += [sighting for sighting in seen if (source, sighting.id) not in known]
            known |= {(source, sighting.id) for sighting in seen}
    return found
