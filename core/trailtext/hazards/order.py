"""Evacuation orders, warnings and other notices. `Hazard.level` tells them apart.

An order to go or to shelter is urgent at any distance in a watch's radius.
"""

from datetime import timedelta

from trailtext.hazards.kind import HazardKind, WatchRule

ORDER = HazardKind.from_catalogue(
    "order",
    rank=10,
    watch=WatchRule(urgent_miles=None, new_again_after=timedelta(hours=1)),
    check_miles=30,
    source="evacuations",
    tool="retrieve_evacuation_layer",
)
