"""Smoke plumes, at any height."""

from trailtext.hazards.kind import HazardKind

SMOKE = HazardKind.from_catalogue(
    "smoke",
    rank=70,
    watch=None,
    check_miles=None,
    source="smoke",
    tool="retrieve_smoke_layer",
)
