"""Weather alerts, such as red flag warnings."""

from trailtext.hazards.kind import HazardKind, WatchRule

ALERT = HazardKind.from_catalogue(
    "alert",
    rank=50,
    watch=WatchRule(within_miles=0),
    check_miles=None,
    source="alerts",
    tool="retrieve_alert_layer",
)
