"""A closure that the operator has entered."""

from datetime import datetime

from pydantic import AwareDatetime

from trailtext.records.base import Record
from trailtext.records.place import Stretch
from trailtext.types import Json


class Closure(Record):
    """Never edited, so that workers can cache closures by their IDs."""

    name: str
    issuer: str | None = None
    ends_at: AwareDatetime
    stretch: Stretch | None = None
    """Set if it was entered by trail miles."""
    shape: Json
    """A GeoJSON geometry."""

    @property
    def sorted_at(self) -> datetime:
        """Retention counts from its end, however long ago it was entered."""
        return self.ends_at
