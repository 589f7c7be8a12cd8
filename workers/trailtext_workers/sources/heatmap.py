"""The density of a layer's points, or of satellite heat near a place."""

from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext.errors import BadInput
from trailtext.locales import words
from trailtext.records.layer import Details, Layer, layer_key
from trailtext.sources.heatmap import Heatmap
from trailtext_workers.analysis import current
from trailtext_workers.analysis.density import density
from trailtext_workers.context import Context
from trailtext_workers.frames import CRS
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Heatmap, context: Context) -> Retrieved:
    if source.layer_id:
        return _of_layer(context, context.layer(source.layer_id))
    if source.location is None:
        return _of_layer(context, _newest_with_points(context))
    if context.runtime.tables.layers.get(layer_key(context.scope, source.location)):
        layer = context.layer(source.location)
        if len(_points(context.features(layer))):
            return _of_layer(context, layer)
    heat = current.heat(context, resolve(context, source.location), source.radius_miles)
    title = words("layer.heat_density")
    return _as_bands(heat.retrieved(title=title, note="Heat is unconfirmed."), heat.frame)


def _of_layer(context: Context, layer: Layer) -> Retrieved:
    frame = context.features(layer)
    points = _points(frame)
    if points.empty and not frame.empty:
        raise BadInput(f"{layer.id} has no points. Give a layer of points, or a location.")
    inherited = Retrieved(
        None,
        place=layer.place,
        radius_miles=layer.radius_miles,
        checked_at=layer.checked_at,
        stale=layer.stale,
        missing=layer.missing,
        credit=layer.credit,
        note=f"Leaves out {n} lines or areas." if (n := len(frame) - len(points)) else None,
    )
    return _as_bands(inherited, points)


def _newest_with_points(context: Context) -> Layer:
    for layer in reversed(context.layers()):
        if "geometry" in layer.columns and len(_points(context.features(layer))):
            return layer
    raise BadInput("No layer holds points. Give a layerId, or a location for satellite heat.")


def _points(frame: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    return frame[frame.geom_type.isin(("Point", "MultiPoint")) & ~frame.is_empty]


def _as_bands(found: Retrieved, points: gpd.GeoDataFrame) -> Retrieved:
    """The count stays that of the points: the number of bands says nothing."""
    positions = shapely.get_coordinates(np.asarray(points.geometry.array))
    surface = density(positions) if len(positions) else None
    bands = surface.bands if surface else {}
    names = pd.Series(list(bands), dtype="str")
    newest = points["observed_at"].max() if "observed_at" in points else None
    columns = {
        "id": names,
        "name": names,
        "kind": "density",
        "observed_at": pd.to_datetime(pd.Series([newest] * len(bands), dtype=object), utc=True),
    }
    return replace(
        found,
        frame=gpd.GeoDataFrame(columns, geometry=list(bands.values()), crs=CRS),
        feature_count=len(positions),
        details=Details(peak_per_square_mile=float(f"{surface.peak_per_square_mile:.2g}"))
        if surface
        else Details(),
    )
