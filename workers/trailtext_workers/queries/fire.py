"""describe_fire: one fire's figures, and where it lies from the nearest town."""

import math

import shapely

from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext_workers.analysis.hazards import hazard_of, moment
from trailtext_workers.analysis.sightings import sight
from trailtext_workers.analysis.towns import towns_near
from trailtext_workers.context import Context
from trailtext_workers.feeds.fires import current_fires
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import resolve
from trailtext_workers.queries.fire_names import Fire, current_fire


def answer(query: DescribeFire, context: Context) -> FireDetails:
    fire = current_fire(context, query.name, query.location)
    gathered = current_fires(context)[1]
    # A stray origin point would misplace a fire whose edge is known.
    mapped = fire.rows[fire.rows["mapped"].astype(bool)]
    fire = fire if mapped.empty else Fire(mapped)
    town = _nearest_town(context, fire)
    sighting = sight(fire.rows, town, math.inf)[0]
    sizes = fire.rows.reindex(columns=["mapped_acres", "previous_acres"]).iloc[sighting.row]
    growth_acres = float(sizes["mapped_acres"] - sizes["previous_acres"])
    has_previous = not math.isnan(growth_acres)
    return FireDetails(
        place=town.place,
        fire=hazard_of(sighting, town),
        discovered_at=moment(sighting, "discovered_at"),
        growth_acres=round(growth_acres, 0 if abs(growth_acres) >= 10 else 1)
        if has_previous
        else None,
        previous_at=moment(sighting, "previous_at") if has_previous else None,
        checked_at=gathered.checked_at,
        stale=gathered.stale,
        missing=gathered.missing,
    )


def _nearest_town(context: Context, fire: Fire) -> Located:
    """The fire's own position, where no town is known."""
    if not (near := towns_near(fire.shape, 1)):
        located = resolve(context, str(fire.position))
        return Located(located.place, located.shape)
    town = near[0].town
    place = resolve(context, f"{town.lat:.5f}, {town.lon:.5f}").place
    place = place.model_copy(update={"name": near[0].label, "near": None, "stretch": None})
    return Located(place, shapely.Point(town.lon, town.lat))
