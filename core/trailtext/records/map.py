"""A drawn map, and the links that serve files without a login."""

import secrets
import string
from typing import Literal, TypeAlias

from pydantic import AwareDatetime

from trailtext.records.base import Record, Value
from trailtext.records.place import Place, Position
from trailtext.records.told import Told, ToldMiles
from trailtext.types import BBox, Language, Units

MapStyle: TypeAlias = Literal["topo", "satellite", "contrast", "terrain"]
"""`contrast` is small and stark, for one bar of signal. `terrain` is tilted, under MapLibre."""


def new_token() -> str:
    """95 random bits. With ".jpg" it fills the 20 plain characters that carriers allow a name."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(16))


def map_url(public_url: str, map_id: str) -> str:
    return f"{public_url}/m/{map_id}.jpg"


class MapRequest(Value):
    """What to draw. It holds no data, only references."""

    layer_ids: list[str]
    place: Place | None = None
    """What was asked about. It sets the title and, without `center` and `zoom`, the frame."""
    position: Position | None = None
    """The position that the sender gave, marked if it is in view."""
    position_is_own: bool = True
    """False for a position that may be someone else's, which is then not labelled "You"."""
    told: list[Told] = []
    """The hazards that the reply tells of, in its order. Each is framed and labelled."""
    told_miles: list[ToldMiles] = []
    """Each is marked on the trail, if it is in view."""
    center: Position | str | None = None
    """A point, or any location."""
    zoom: float | None = None
    """Web Mercator zoom for 256-pixel tiles."""
    style: MapStyle = "topo"
    growth: bool = False
    """Draw one fire's earlier perimeters too."""
    animate: bool = False
    """Also make a GIF of that growth."""
    fire: str | None = None
    """The name of that fire. By default it is the first one told, or else the nearest."""
    language: Language = "en"
    units: Units = "mi"


class GrowthShown(Value):
    """The fire whose growth a map was asked to show."""

    fire_id: str
    name: str
    perimeters: int
    """How many are known. With fewer than two there is no growth to draw, and no animation."""
    since: AwareDatetime | None = None
    """When the oldest was mapped."""
    first_acres: float | None = None


class Animation(Value):
    """A stored GIF."""

    blob: str
    size_bytes: int


class Drawn(Value):
    """What came out."""

    blob: str
    size_bytes: int
    center: Position
    zoom: float
    bbox: BBox
    notes: list[str] = []
    """What the picture warns of: its banners, and a basemap that fell back."""
    contents: dict[str, list[str]] = {}
    """What lies in each part of the picture, such as "top left", in words."""
    growth: GrowthShown | None = None
    animation: Animation | None = None
    """It is sent in place of the JPEG, which is its first frame."""

    @property
    def blobs(self) -> list[str]:
        return [self.blob, self.animation.blob] if self.animation else [self.blob]


class Map(Record):
    """`id` is the unguessable token in its link."""

    request: MapRequest
    drawn: Drawn
    task_id: str

    def url(self, public_url: str) -> str:
        return f"{public_url}/m/{self.id}.{'gif' if self.drawn.animation else 'jpg'}"


class Link(Record):
    """An exported file. `id` is the unguessable token in its link."""

    blob: str
    media_type: str
    filename: str
    expires_at: AwareDatetime
