"""Wildfires. The place check looks only nearby, since a report measures the fire layer."""

from trailtext.hazards.kind import HazardKind, WatchRule

WILDFIRE = HazardKind.from_catalogue(
    "wildfire",
    rank=20,
    watch=WatchRule(tells_existing=False, new_again_after=None),
    check_miles=10,
    source="wildfires",
    tool="retrieve_wildfire_layer",
)
