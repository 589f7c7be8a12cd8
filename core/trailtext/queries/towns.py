"""The towns nearest to a place, a fire or a trail."""

from trailtext.arguments import Location
from trailtext.queries.base import Finding, Query, present
from trailtext.queries.hazard import shorten
from trailtext.records.base import Value
from trailtext.records.place import Place
from trailtext.types import Json


class NearbyTown(Value):
    name: str
    state: str | None = None
    miles: float
    direction: str | None = None
    trail_mile: float | None = None


class Towns(Finding):
    place: Place
    towns: list[NearbyTown]

    def brief(self) -> Json:
        return {
            "place": shorten(self.place.name),
            "towns": [present(**town.model_dump()) for town in self.towns],
            "note": "About, in a straight line: not a way out on foot.",
        }


class NearestTowns(Query):
    """List the towns nearest to a location, or to a fire given by name."""

    tool = "nearest_towns"
    finding = Towns
    waits = True

    location: Location
