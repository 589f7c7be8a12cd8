"""Weather alerts, such as red flag warnings."""

from datetime import timedelta

from trailtext.hazards.kind import HazardKind, WatchRule

ALERT = HazardKind.from_catalogue(
    "alert",
    rank=50,
    watch=WatchRule(
        within_miles=0, urgent_miles=None, tells_existing=False, new_again_after=timedelta(hours=1)
    ),
    check_miles=None,
    source="alerts",
    tool="retrieve_alert_layer",
)
