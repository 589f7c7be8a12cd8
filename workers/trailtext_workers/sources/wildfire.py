"""Fires near a place, cut from the national snapshots."""

from trailtext.errors import NotCovered, Unavailable
from trailtext.sources.wildfire import Wildfires
from trailtext_workers.analysis.nearby import within
from trailtext_workers.context import Context
from trailtext_workers.feeds.fires import US_FEEDS, current_fires
from trailtext_workers.places.coverage import US, jurisdictions
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Wildfires, context: Context) -> Retrieved:
    located = resolve(context, source.location)
    if not jurisdictions(located) & US:
        raise NotCovered("No fire source covers this place. Ask the local fire service.")
    fires, gathered = current_fires(context, US_FEEDS)
    near = within(fires, located, source.radius_miles)
    if near.empty and gathered.missing:
        raise Unavailable(f"Could not check {gathered.missing[0]['en']}.")
    return Retrieved(
        near,
        feature_count=near["id"].nunique(),
        place=located.place,
        radius_miles=source.radius_miles,
        checked_at=gathered.checked_at,
        stale=gathered.stale,
        missing=gathered.missing,
    )
