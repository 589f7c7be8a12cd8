"""Evacuation orders, warnings and other notices. `Hazard.level` tells them apart."""

from trailtext.hazards.kind import HazardKind, WatchRule

ORDER = HazardKind.from_catalogue(
    "order",
    rank=10,
    watch=WatchRule(),
    check_miles=30,
    source="evacuations",
    tool="retrieve_evacuation_layer",
)
