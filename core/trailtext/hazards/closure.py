"""Closed areas, trails, roads and sites."""

from trailtext.hazards.kind import HazardKind, WatchRule

CLOSURE = HazardKind.from_catalogue(
    "closure",
    rank=30,
    watch=WatchRule(urgent_miles=None, tells_existing=False),
    check_miles=30,
    source="closures",
    tool="retrieve_closure_layer",
)
