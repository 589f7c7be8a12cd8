"""The ground that an operator's closure covers: their own shape, or a strip along a trail."""

import orjson
import shapely
import tzfpy

from trailtext.errors import BadInput, Unavailable
from trailtext.queries.closure_shape import ClosureShape, ShapeClosure
from trailtext.records.place import Stretch
from trailtext.types import METRES_PER_MILE, Json
from trailtext_workers.context import Context
from trailtext_workers.feeds.geojson import features_of, to_frame
from trailtext_workers.geometry.geodesy import Plane
from trailtext_workers.places.resolve import resolve

_HALF_WIDTH_MILES = 25 / METRES_PER_MILE
"""No point lies exactly on a line, so a closed trail is stored as a narrow strip."""

_NOT_GEOJSON = "shape: must be GeoJSON in degrees, longitude before latitude."


def answer(query: ShapeClosure, context: Context) -> ClosureShape:
    if query.shape is not None:
        return _finding(_read(query.shape))
    located = resolve(context, query.trail)
    trail, stretch = located.trail, located.place.stretch
    if trail is None or stretch is None or located.place.kind != "trail":
        raise BadInput(f"trail: {located.place.name} is not a trail.")
    low, high = sorted((query.from_mile, query.to_mile))
    # Guidebooks round a trail's length, so its last mile may be given a little long.
    if low < trail.first_mile - 1 or high > trail.last_mile + 1 or low >= trail.last_mile:
        raise BadInput(
            f"{trail.name} runs from mile {trail.first_mile:.1f} to {trail.last_mile:.1f}."
        )
    line = trail.between(low, high).geometry
    plane = Plane(line.centroid.x, line.centroid.y)
    flat = shapely.transform(line, plane.project).simplify(_HALF_WIDTH_MILES / 4)
    strip = shapely.transform(
        flat.buffer(_HALF_WIDTH_MILES, quad_segs=2, cap_style="flat"), plane.unproject
    )
    closed = stretch.model_copy(update={"from_mile": low, "to_mile": high, "heading": None})
    return _finding(strip, closed)


def _read(given: Json) -> shapely.Geometry:
    """A geometry, a feature or a collection of them."""
    try:
        if given.get("type") == "FeatureCollection":
            geometries = [feature.get("geometry") for feature in features_of(given, "shape")]
        else:
            geometries = [given.get("geometry") if given.get("type") == "Feature" else given]
    except Unavailable:
        raise BadInput(_NOT_GEOJSON) from None
    shapes = to_frame([{"geometry": g} for g in geometries if g], ()).geometry
    if shapes.isna().any():
        raise BadInput(_NOT_GEOJSON)
    if shapes.empty:
        raise BadInput("shape: holds no geometry.")
    return shapely.union_all(list(shapes))


def _finding(shape: shapely.Geometry, stretch: Stretch | None = None) -> ClosureShape:
    point = shapely.point_on_surface(shape)
    return ClosureShape(
        shape=orjson.loads(shapely.to_geojson(shape)),
        timezone=tzfpy.get_tz(point.x, point.y) or "UTC",
        stretch=stretch,
    )
