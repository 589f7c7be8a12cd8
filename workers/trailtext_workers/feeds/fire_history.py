"""Each fire's earlier perimeters, kept for as long as its feed lists it.

A fire has one object, of at most `MOST_PERIMETERS` outlines of `MOST_VERTICES` each: about 2 MB.
"""

import hashlib

import geopandas as gpd
import pandas as pd
import shapely

from trailtext.errors import NotFound
from trailtext_workers import frames
from trailtext_workers.context import Context

PREFIX = "fire-history/"
MOST_PERIMETERS = 24
MOST_VERTICES = 5000
_TOLERANCE_DEGREES = 0.0001
_SAME_ACRES = 0.1


def remember(context: Context, new: gpd.GeoDataFrame, old: gpd.GeoDataFrame) -> None:
    """After a refresh: keep each perimeter that was replaced, and forget fires that have gone."""
    blobs = context.runtime.blobs
    before, after = _edges(old), _edges(new)
    acres = [edges.groupby("id")["acres"].max() for edges in (before, after)]
    change = (acres[0] - acres[1]).abs()
    for fire_id in change.index[change >= _SAME_ACRES]:
        replaced = outline(old[old["id"] == fire_id])
        replaced["geometry"] = replaced.geometry.map(_thinned)
        kept = _thinned_out(_together(earlier(context, fire_id), replaced))
        blobs.put(_key(fire_id), frames.encode(kept), frames.PARQUET)
    blobs.delete([_key(fire_id) for fire_id in set(before["id"]) - set(new["id"])])


def earlier(context: Context, fire_id: str) -> gpd.GeoDataFrame:
    """`observed_at`, `acres` and `geometry` of each perimeter but the current, oldest first."""
    try:
        return gpd.GeoDataFrame(frames.decode(context.runtime.blobs.get(_key(fire_id))))
    except NotFound:
        return _frame([], [], [])


def with_current(context: Context, rows: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """As `earlier`, ending with the perimeter in one fire's current rows."""
    return _together(earlier(context, rows["id"].iloc[0]), outline(rows))


def outline(rows: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """One fire's mapped shapes as one row. No row if only its origin is known."""
    edges = _edges(rows)
    if edges.empty:
        return _frame([], [], [])
    shapes = edges.geometry.to_numpy()
    shape = shapes[0] if len(shapes) == 1 else shapely.union_all(shapes)
    return _frame([edges["observed_at"].max()], [edges["acres"].max()], [shape])


def _edges(fires: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """The rows that are perimeters, each with the acres of its own shape where that is known."""
    edges: gpd.GeoDataFrame = fires[shapely.get_dimensions(fires.geometry.to_numpy()) == 2]
    if "mapped_acres" in edges:
        edges = edges.assign(acres=edges["mapped_acres"].fillna(edges["acres"]))
    return edges


def _frame(
    times: list[pd.Timestamp], acres: list[float], shapes: list[shapely.Geometry]
) -> gpd.GeoDataFrame:
    columns = {
        "observed_at": pd.Series(times, dtype="datetime64[ms, UTC]"),
        "acres": pd.Series(acres, dtype=float),
    }
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=frames.CRS)


def _together(older: gpd.GeoDataFrame, newer: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """A refresh that is run twice, or a feed that goes back and forth, adds no copy."""
    both = pd.concat([older, newer]).drop_duplicates(["observed_at", "acres"], keep="last")
    return gpd.GeoDataFrame(both.reset_index(drop=True))


def _thinned(shape: shapely.Geometry) -> shapely.Geometry:
    tolerance, thin = _TOLERANCE_DEGREES, shape
    while shapely.get_num_coordinates(thin) > MOST_VERTICES:
        thin = shapely.make_valid(shapely.simplify(shape, tolerance, preserve_topology=False))
        tolerance *= 2
    return thin


def _thinned_out(history: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """The first and the last stay. Of the rest, the one that adds the least growth goes."""
    if len(history) <= MOST_PERIMETERS:
        return history
    least = history["acres"].diff().abs().fillna(0).iloc[1:-1].idxmin()
    return history.drop(index=least).reset_index(drop=True)


def _key(fire_id: str) -> str:
    return f"{PREFIX}{hashlib.sha256(fire_id.encode()).hexdigest()[:32]}.parquet"
