"""The ground that an operator's closure covers: their own shape, or a strip along a trail."""

import orjson
import shapely
import tzfpy

from trailtext.errors import Ambiguous, BadInput, NotCovered, NotFound, Unavailable
from trailtext.geography.trails import profiles
from trailtext.queries.closure_shape import ClosureShape, ShapeClosure
from trailtext.records.base import now
from trailtext.records.closure import Closure
from trailtext.records.map import MapRequest
from trailtext.records.place import Place, Stretch
from trailtext.sources.closure import Closures
from trailtext.types import METRES_PER_MILE, Json
from trailtext_workers.context import Context
from trailtext_workers.feeds.entered import closure_rows
from trailtext_workers.feeds.geojson import features_of, to_frame
from trailtext_workers.geometry.geodesy import Plane
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.resolve import resolve
from trailtext_workers.queries.previews import preview_layer, trail_layer
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.watches.notices import audience

_HALF_WIDTH_MILES = 25 / METRES_PER_MILE
"""No point lies exactly on a line, so a closed trail is stored as a narrow strip."""
_SHOWN_AROUND_MILES = 60

_NOT_GEOJSON = "It must be GeoJSON in degrees, longitude before latitude."


def answer(query: ShapeClosure, context: Context) -> ClosureShape:
    trail = stretch = None
    if query.shape is not None:
        shape = _read(query.shape)
    else:
        trail, whole = _find_trail(context, query.trail)
        low, high = _checked_miles(query, trail)
        stretch = whole.model_copy(update={"from_mile": low, "to_mile": high, "heading": None})
        shape = _strip(trail, low, high)
    point = shapely.point_on_surface(shape)
    found = ClosureShape(
        shape=orjson.loads(shapely.to_geojson(shape)),
        timezone=tzfpy.get_tz(point.x, point.y) or "UTC",
        stretch=stretch,
    )
    if query.preview_as:
        found.map = _map(context, query.preview_as, found, trail)
        found.watchers = len(audience(context, shape, radius_miles=0, since=now()))
    return found


def _find_trail(context: Context, name: str) -> tuple[Trail, Stretch]:
    try:
        located = resolve(context, name)
    except Ambiguous as error:
        message = f"Several places have that name: {'; '.join(error.choices)}. Give one in full."
        raise BadInput(message, field="trail") from None
    except (NotFound, NotCovered):
        pass
    else:
        if located.trail and located.place.stretch and located.place.kind == "trail":
            return located.trail, located.place.stretch
    marked = [profile.name for profile in profiles().values() if profile.markers]
    marked.sort(key=lambda trail: trail != context.settings.home_trail)
    names = ", ".join([*marked, *(own.name for own in context.runtime.tables.trails.scan())][:12])
    message = f"No trail is called {name!r}. Use one of: {names}. Or upload yours first."
    raise BadInput(message, field="trail")


def _checked_miles(query: ShapeClosure, trail: Trail) -> list[float]:
    miles = {"fromMile": query.from_mile, "toMile": query.to_mile}
    first, last = trail.first_mile, trail.last_mile
    misses = min(miles.values()) >= last or max(miles.values()) <= first
    for field, mile in miles.items():
        # Guidebooks round a trail's length, so its last mile may be given a little long.
        if misses or not first - 1 <= mile <= last + 1:
            raise BadInput(f"{trail.name} runs from mile {first:.1f} to {last:.1f}.", field=field)
    return sorted(miles.values())


def _strip(trail: Trail, low: float, high: float) -> shapely.Geometry:
    line = trail.between(low, high).geometry
    plane = Plane(line.centroid.x, line.centroid.y)
    flat = shapely.transform(line, plane.project).simplify(_HALF_WIDTH_MILES / 4)
    return shapely.transform(
        flat.buffer(_HALF_WIDTH_MILES, quad_segs=2, cap_style="flat"), plane.unproject
    )


def _read(given: Json) -> shapely.Geometry:
    """A geometry, a feature or a collection of them."""
    try:
        if given.get("type") == "FeatureCollection":
            geometries = [feature.get("geometry") for feature in features_of(given, "shape")]
        else:
            geometries = [given.get("geometry") if given.get("type") == "Feature" else given]
    except Unavailable:
        raise BadInput(_NOT_GEOJSON, field="shape") from None
    shapes = to_frame([{"geometry": g} for g in geometries if g], ()).geometry
    if shapes.isna().any():
        raise BadInput(_NOT_GEOJSON, field="shape")
    if shapes.empty:
        raise BadInput("It holds no geometry.", field="shape")
    return shapely.union_all(list(shapes))


def _map(context: Context, name: str, found: ClosureShape, trail: Trail | None) -> MapRequest:
    stretch, shape = found.stretch, shapely.geometry.shape(found.shape)
    draft = Closure(id="preview", name=name, ends_at=None, stretch=stretch, shape=found.shape)
    # With a place of its own, the layer would be cut again from the closures that are saved.
    closed = Retrieved(closure_rows([draft]), credit="this service's operator")
    layer_ids = [preview_layer(context, Closures, closed)]
    point = shapely.point_on_surface(shape)
    label = f"{point.y:.4f}, {point.x:.4f}"
    if trail and stretch:
        low, high = stretch.from_mile, stretch.to_mile
        around = trail.between(low - _SHOWN_AROUND_MILES, high + _SHOWN_AROUND_MILES)
        layer_ids.append(trail_layer(context, around))
        label = f"{trail.name} mile {low:g}-{high:g}"
    place = Place(
        name=label,
        kind="layer",
        lat=point.y,
        lon=point.x,
        bbox=shape.bounds,
        timezone=found.timezone,
    )
    return MapRequest(layer_ids=layer_ids, place=place)
