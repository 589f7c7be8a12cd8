"""Made-up places, trails and hazards."""

import geopandas as gpd
import numpy as np
import pyproj
import shapely

from trailtext.records.place import Place, Stretch
from trailtext.types import METRES_PER_MILE
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.located import Located

GEOD = pyproj.Geod(ellps="WGS84")


def offset(lon, lat, bearing, miles):
    return GEOD.fwd(lon, lat, bearing, miles * METRES_PER_MILE)[:2]


def disc(lon, lat, miles):
    return shapely.Polygon([offset(lon, lat, b, miles) for b in np.arange(0, 360, 2.5)])


def at(shape, kind="point", stretch=None, trail=None):
    point = shape.representative_point()
    place = Place(
        name="Somewhere",
        kind=kind,
        lat=point.y,
        lon=point.x,
        bbox=shape.bounds,
        timezone="America/Los_Angeles",
        stretch=stretch,
    )
    return Located(place, shape, trail)


def on(trail, low, high=None, heading=None):
    """A mile of a trail, or a stretch of it."""
    stretch = Stretch(
        trail_id=trail.id,
        trail_name=trail.name,
        from_mile=low,
        to_mile=low if high is None else high,
        heading=heading,
    )
    if high is None:
        return at(trail.point_at(low), "point", stretch, trail)
    return at(trail.between(low, high).geometry, "trail", stretch, trail)


def meridian_trail(miles=300):
    """Due north from 45 N, 121 W, as one long edge."""
    line = shapely.LineString([(-121, 45), offset(-121, 45, 0, miles)])
    return Trail.build("made-up", "Made-up Trail", "", [line])


def beside(trail, mile, east_miles):
    point = trail.point_at(mile)
    return offset(point.x, point.y, 90, east_miles)


def hazards(shapes, kind="wildfire", **columns):
    """From a dict of name to shape, or a list of shapes."""
    named = shapes if isinstance(shapes, dict) else {f"n{n}": s for n, s in enumerate(shapes)}
    fields = {"id": list(named), "name": list(named), "kind": kind} | columns
    return gpd.GeoDataFrame(fields, geometry=list(named.values()), crs="EPSG:4326")
