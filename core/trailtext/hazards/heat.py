"""Heat seen by satellites. It is newer than any perimeter, but unconfirmed."""

from trailtext.hazards.kind import HazardKind, WatchRule

HEAT = HazardKind.from_catalogue(
    "heat",
    rank=40,
    watch=WatchRule(tells_existing=False, new_again_after=None),
    check_miles=30,
    source="hotspots",
    tool="retrieve_hotspot_layer",
)
