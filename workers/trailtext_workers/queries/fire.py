"""describe_fire: one fire's figures, and where it lies from the nearest town."""

import math

from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.records.gap import Gap
from trailtext_workers.analysis.hazards import hazard_of, moment
from trailtext_workers.analysis.sightings import sight
from trailtext_workers.analysis.towns import towns_near
from trailtext_workers.context import Context
from trailtext_workers.feeds import bcws
from trailtext_workers.feeds.fires import US_FEEDS
from trailtext_workers.feeds.snapshots import gather
from trailtext_workers.places.locate import at_point
from trailtext_workers.places.located import Located
from trailtext_workers.queries.fire_names import Fire, current_fire


def answer(query: DescribeFire, context: Context) -> FireDetails:
    fire = current_fire(context, query.name, query.location)
    gathered = gather(context, bcws.FEEDS if (fire.rows["state"] == "BC").any() else US_FEEDS)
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
        missing=[Gap(title=title) for title in gathered.missing],
    )


def _nearest_town(context: Context, fire: Fire) -> Located:
    """The fire's own position, where no town is known."""
    if near := towns_near(fire.shape, 1):
        town = near[0].town
        located = at_point(context, near[0].label, town.lon, town.lat, state=town.state)
    else:
        position = fire.position
        located = at_point(context, str(position), position.lon, position.lat)
    # Trail miles would suggest that a hiker is there.
    return Located(located.place.model_copy(update={"stretch": None}), located.shape)
