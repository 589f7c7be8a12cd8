"""A reference to a hazard that a reply told of."""

from trailtext.records.base import Value


class Told(Value):
    kind: str
    """The name of its `HazardKind`."""
    id: str
    """Its value in the `id` column of that kind's layers."""
