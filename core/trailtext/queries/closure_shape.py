"""The ground that an operator's closure covers."""

from trailtext.queries.base import Finding, Query, present
from trailtext.records.map import MapRequest
from trailtext.records.place import Stretch
from trailtext.types import Json


class ClosureShape(Finding):
    shape: Json
    """A valid GeoJSON geometry."""
    timezone: str
    stretch: Stretch | None = None
    map: MapRequest | None = None
    """For a preview, a map of it whose layers are stored."""
    watchers: int = 0
    """For a preview, how many people have a watch that reaches it."""

    def brief(self) -> Json:
        return present(stretch=self.stretch and self.stretch.model_dump())


class ShapeClosure(Query):
    """Check a closure's GeoJSON, or else outline a trail between two miles."""

    tool = "shape_closure"
    finding = ClosureShape
    offered = False

    shape: Json | None = None
    trail: str = ""
    from_mile: float = 0
    to_mile: float = 0
    preview_as: str | None = None
    """The closure's name, if a preview is wanted."""
