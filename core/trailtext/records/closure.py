"""A closure that the operator has entered."""

from datetime import datetime

from pydantic import AwareDatetime

from trailtext.records.base import Record
from trailtext.records.place import Stretch
from trailtext.records.watch import NEVER
from trailtext.types import Json


class Closure(Record):
    """Each edit is filed under a new key, so that workers can cache closures by their keys."""

    name: str
    issuer: str | None = None
    ends_at: AwareDatetime | None
    """None if it lasts until it is ended."""
    timezone: str | None = None
    """Where it lies, which is where its last day is counted."""
    stretch: Stretch | None = None
    """Set if it was entered by trail miles."""
    shape: Json
    """A GeoJSON geometry."""
    edits: int = 0
    moves: int = 0
    """How many of the edits changed its ground."""

    @property
    def key(self) -> str:
        return f"{self.id}:{self.edits}" if self.edits else self.id

    @property
    def row_id(self) -> str:
        """Its ID in layers. Watchers are told once of the part before the colon."""
        return f"{self.id}-{self.moves}" + self.key[len(self.id) :] if self.moves else self.key

    @property
    def sorted_at(self) -> datetime:
        """Retention counts from its end, however long ago it was entered."""
        return self.ends_at or NEVER
