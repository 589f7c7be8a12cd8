"""One table of current fires, from the feeds of perimeters and of origin points."""

from collections.abc import Sequence

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext_workers.context import Context
from trailtext_workers.feeds import bcws, cwfis, wfigs
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.snapshots import Gathered, gather

US_FEEDS = (wfigs.PERIMETERS, wfigs.INCIDENTS)
ALL_FEEDS = (*US_FEEDS, *bcws.FEEDS, *cwfis.FEEDS)

_APART_DEGREES = 0.015
"""About a mile. An origin this far outside its perimeter keeps its own row."""


def current_fires(
    context: Context, feeds: Sequence[Feed] = ALL_FEEDS
) -> tuple[gpd.GeoDataFrame, Gathered]:
    """Every fire: its perimeter if it has one, else its point. Rows of one fire share an `id`."""
    gathered = gather(context, feeds)
    parts = [snapshot.frame for snapshot in gathered.snapshots.values()]
    name = "fires:" + ",".join(feed.name for feed in feeds)
    return context.cached(name, gathered.version, lambda: merge(parts)), gathered


def merge(parts: Sequence[gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    fires = gpd.GeoDataFrame(pd.concat(parts, ignore_index=True))
    mapped = fires["mapped"].astype(bool)
    # The incident record is edited more often than the copy of it on the perimeter.
    points = fires[~mapped].sort_values("observed_at", ascending=False, kind="stable")
    reports = points.drop_duplicates("id").set_index("id").reindex(fires["id"])
    reports = reports.set_axis(fires.index)
    if "mapped_acres" in fires:
        fires["acres"] = fires["acres"].fillna(fires["mapped_acres"])
    if "unlisted_at" in fires:
        # A fire that either feed still lists is listed, whichever of its shapes is nearest.
        is_listed = fires["unlisted_at"].isna().groupby(fires["id"]).transform("any")
        fires["unlisted_at"] = fires["unlisted_at"].mask(is_listed)
    fires["acres"] = fires["acres"].groupby(fires["id"]).transform("max")
    fires["contained"] = reports["contained"].fillna(fires["contained"])
    # British Columbia's perimeters have neither a name nor a start.
    fires["name"] = fires["name"].fillna(reports["name"]).fillna(fires["id"])
    fires["discovered_at"] = fires["discovered_at"].fillna(reports["discovered_at"])
    if "status" in fires:
        fires["status"] = reports["status"].fillna(fires["status"])
    edges = fires[mapped].drop_duplicates("id").set_index("id").geometry.reindex(fires["id"])
    drawn = shapely.dwithin(np.asarray(fires.geometry), np.asarray(edges), _APART_DEGREES)
    return fires[mapped | ~drawn].reset_index(drop=True)
