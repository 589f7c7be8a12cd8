"""Wildfires. The place check leaves them out, since every report measures the fire layer."""

from trailtext.hazards.kind import HazardKind, WatchRule

WILDFIRE = HazardKind.from_catalogue(
    "wildfire",
    rank=20,
    watch=WatchRule(),
    check_miles=None,
    source="wildfires",
    tool="retrieve_wildfire_layer",
)
