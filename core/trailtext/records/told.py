"""References to what a reply told of."""

from trailtext.records.base import Value


class Told(Value):
    kind: str
    """The name of its `HazardKind`."""
    id: str
    """Its value in the `id` column of that kind's layers."""


class ToldMiles(Value):
    """Trail miles that a reply told of: a road crossing, or the stretch that a hiker may be on."""

    from_mile: float
    to_mile: float
    road: str | None = None
    last_known: float | None = None
    """The mile that a hiker set out from."""
