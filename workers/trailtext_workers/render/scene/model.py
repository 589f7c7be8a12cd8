"""What goes into a map, and what comes out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from trailtext.records.layer import Layer
from trailtext.records.map import MapRequest
from trailtext.records.place import Position
from trailtext.types import BBox

BasemapKind: TypeAlias = Literal["topo", "satellite", "plain"]


@dataclass(frozen=True)
class SceneLayer:
    record: Layer
    data: bytes | None
    """GeoParquet in EPSG:4326. None for a base, and for a retrieve that failed or is fetching."""


@dataclass(frozen=True)
class Town:
    name: str
    lat: float
    lon: float
    population: int
    is_trail_stop: bool = False


@dataclass(frozen=True)
class Scene:
    layers: Sequence[SceneLayer]
    """In call order, first at the bottom. A base is underneath wherever it stands."""
    request: MapRequest
    """Its `center` is a position or None. With no `place` the map frames the layers."""
    towns: Callable[[BBox], Sequence[Town]]
    sample: bool
    sources_by_kind: Mapping[str, str] = field(default_factory=dict)
    """Where to look for a told hazard. One of any other kind is looked for in every layer."""
    title: str | None = None
    """In place of the title made from the layers' names."""
    remark: str | None = None
    """Shown as a grey banner."""


@dataclass(frozen=True)
class Picture:
    """`center`, `zoom` and `bbox` describe the whole image, title and credits included."""

    jpeg: bytes
    center: Position
    zoom: float
    bbox: BBox
    notes: list[str]
    contents: dict[str, list[str]]
    complete: bool
    """False when tiles fell back or a layer was unreadable, so the scene deserves another try."""
    gif: bytes | None = None
    """If the request was to animate, and the layers have steps."""
