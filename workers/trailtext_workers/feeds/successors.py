"""Matching a snapshot's rows to those of a new reply, in time that grows with the rows."""

from typing import Any, TypeAlias

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.intp]

_SLACK_DEGREES = 0.015
"""About a mile. A shape may be redrawn by this much and still be the same shape."""


def successors(old: gpd.GeoDataFrame, new: gpd.GeoDataFrame) -> Rows:
    """For each old row, the number of the new row that takes its place, or -1.

    An ID alone is not enough: a row that has moved away or lost half its size no longer warns the
    people whom it covered.
    """
    found = _first_equal(_outlines(old).assign(id=old["id"]), _outlines(new).assign(id=new["id"]))
    for match in (_redrawn, _reissued):
        left = np.flatnonzero(found < 0)
        if len(left) and len(new):
            found[left] = match(old, left, new)
    return found


def sizes(frame: gpd.GeoDataFrame) -> tuple[NDArray[Any], NDArray[Any]]:
    """The area of each polygon and the length of each line, in degrees, and otherwise 0."""
    shapes = frame.geometry.to_numpy()
    lengths = np.where(shapely.get_dimensions(shapes) == 1, shapely.length(shapes), 0)
    return np.nan_to_num(shapely.area(shapes)), lengths


def _redrawn(old: gpd.GeoDataFrame, left: Rows, new: gpd.GeoDataFrame) -> Rows:
    """The same ID, on a shape that still reaches as far and is at least half as large."""
    before = old.iloc[left]
    candidates = np.flatnonzero(new["id"].isin(before["id"]))
    after = new.iloc[candidates]
    outer = after.bounds.to_numpy() + np.array([-1, -1, 1, 1]) * _SLACK_DEGREES
    tree = shapely.STRtree(shapely.box(*outer.T))
    a, b = tree.query(before.geometry.to_numpy())
    inner = before.bounds.to_numpy()[a]
    fits = (inner[:, :2] >= outer[b, :2]).all(axis=1) & (inner[:, 2:] <= outer[b, 2:]).all(axis=1)
    fits &= before["id"].to_numpy()[a] == after["id"].to_numpy()[b]
    for was, is_now in zip(sizes(before), sizes(after), strict=True):
        fits &= is_now[b] >= was[a] / 2
    found = np.full(len(left), -1)
    found[a[fits]] = candidates[b[fits]]
    return found


def _reissued(old: gpd.GeoDataFrame, left: Rows, new: gpd.GeoDataFrame) -> Rows:
    """A new ID on the same name and outline: an alert sent again, or a zone at another level."""

    def key(frame: gpd.GeoDataFrame) -> pd.DataFrame:
        labels = frame.reindex(columns=["name", "status"])
        # A zone whose status has gone blank has not been lifted.
        return _outlines(frame).assign(
            name=labels["name"].astype("str"), has_status=labels["status"].notna()
        )

    candidates = np.flatnonzero(~new["id"].isin(old.loc[old["unlisted_at"].isna(), "id"]))
    found = _first_equal(key(old.iloc[left]), key(new.iloc[candidates]))
    return np.append(candidates, -1)[found]


def _outlines(frame: gpd.GeoDataFrame) -> pd.DataFrame:
    return frame.bounds.round(5).assign(area=sizes(frame)[0].round(8))


def _first_equal(wanted: pd.DataFrame, among: pd.DataFrame) -> Rows:
    """The number of the first equal row for each wanted one, or -1."""
    keys, others = (pd.util.hash_pandas_object(rows, index=False) for rows in (wanted, among))
    firsts = np.flatnonzero(~others.duplicated())
    return np.append(firsts, -1)[pd.Index(others.iloc[firsts]).get_indexer(pd.Index(keys))]
