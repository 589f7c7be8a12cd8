"""An open shelter, as seen from a place."""

from trailtext.records.base import Value


class Shelter(Value):
    name: str
    address: str | None = None
    city: str | None = None
    miles: float
    direction: str | None = None
    approximate: bool = False
    """It is listed with no position, so it is measured to its town."""
