"""describe_fire: one fire's figures, and where it lies from the nearest town."""

import math

from trailtext.hazards import MESSAGE, ORDER, HazardKind
from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.queries.place_check import Check
from trailtext.records.gap import Gap
from trailtext_workers.analysis import current
from trailtext_workers.analysis.checks import check
from trailtext_workers.analysis.growth import measure_previous
from trailtext_workers.analysis.hazards import hazard_of
from trailtext_workers.analysis.reported import number
from trailtext_workers.analysis.sightings import Sighting, sight
from trailtext_workers.analysis.towns import towns_near
from trailtext_workers.context import Context
from trailtext_workers.feeds.fires import ALL_FEEDS
from trailtext_workers.feeds.snapshots import gather
from trailtext_workers.places.coverage import jurisdictions_of
from trailtext_workers.places.locate import at_point
from trailtext_workers.places.located import Located
from trailtext_workers.queries.fire_names import ListedFire, current_fire
from trailtext_workers.sources.by_kind import cut_of

ORDER_MILES = 5
"""An evacuation zone or an official message this near a fire's edge is told with the fire."""


def answer(query: DescribeFire, context: Context) -> FireDetails:
    fire = current_fire(context, query.name, query.location)
    codes = jurisdictions_of(fire.shape.envelope)
    own = [f for r in current.FIRES.regions if r.codes & codes and not r.extra for f in r.feeds]
    gathered = gather(context, own or ALL_FEEDS)
    # A stray origin point would misplace a fire whose edge is known.
    mapped = fire.rows[fire.rows["mapped"].astype(bool)]
    fire = fire if mapped.empty else ListedFire(mapped)
    town = _nearest_town(context, fire)
    sighting = sight(fire.rows, town, math.inf)[0]
    hazard = hazard_of(sighting, town)
    measure_previous(context, hazard, town)
    growth_acres = _growth_acres(sighting)
    return FireDetails(
        place=town.place,
        fire=hazard,
        discovered_at=hazard.discovered_at,
        growth_acres=growth_acres,
        previous_at=hazard.previous.observed_at if hazard.previous else None,
        checked_at=gathered.checked_at,
        stale=gathered.stale,
        missing=[Gap(title=title) for title in gathered.missing],
        orders=_at_fire(context, ORDER, fire, town),
        messages=_at_fire(context, MESSAGE, fire, town),
    )


def _growth_acres(sighting: Sighting) -> float | None:
    """Between two perimeters, whatever size was reported in words."""
    after, before = number(sighting, "mapped_acres"), number(sighting, "previous_acres")
    if after is None or before is None:
        return None
    return round(after - before, 0 if abs(after - before) >= 10 else 1)


def _at_fire(context: Context, kind: HazardKind, fire: ListedFire, town: Located) -> Check:
    """The town may be over a state line, so the fire's own ground says which feeds cover it."""
    ground = {"kind": "region", "state": None, "bbox": fire.shape.bounds}
    at_fire = Located(town.place.model_copy(update=ground), fire.shape)
    return check(kind, at_fire, ORDER_MILES, lambda: cut_of(context, kind, at_fire, ORDER_MILES))


def _nearest_town(context: Context, fire: ListedFire) -> Located:
    """The fire's own position, where no town is known."""
    if near := towns_near(fire.shape, 1):
        town = near[0].town
        located = at_point(context, near[0].label, town.lon, town.lat, state=town.state)
    else:
        position = fire.position
        located = at_point(context, str(position), position.lon, position.lat)
    # Trail miles would suggest that a hiker is there.
    return Located(located.place.model_copy(update={"stretch": None}), located.shape)
