"""Prescribed fires. They come in the same layer as wildfires."""

from trailtext.hazards.kind import HazardKind, WatchRule

PLANNED_BURN = HazardKind.from_catalogue(
    "planned_burn",
    rank=60,
    watch=WatchRule(urgent_miles=None, tells_existing=False, new_again_after=None),
    check_miles=None,
    source="wildfires",
    tool="retrieve_wildfire_layer",
)
