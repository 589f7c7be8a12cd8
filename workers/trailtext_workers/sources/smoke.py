"""Smoke plumes near a place, and how dense the smoke over it is."""

import geopandas as gpd
import pandas as pd

from trailtext.locales.clock import clock
from trailtext.records.layer import Details
from trailtext.sources.smoke import Smoke
from trailtext_workers.analysis import current
from trailtext_workers.context import Context
from trailtext_workers.feeds import hms
from trailtext_workers.feeds.snapshots import read
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Smoke, context: Context) -> Retrieved:
    located = resolve(context, source.location)
    found = current.smoke(context, located, source.radius_miles)
    over = found.frame[found.frame["distance_miles"] == 0]
    return found.retrieved(
        note="Smoke at any height, not what people breathe.",
        details=_overhead(over, read(context, hms.SMOKE).frame, located.place.timezone),
    )


def _overhead(over: gpd.GeoDataFrame, everywhere: gpd.GeoDataFrame, timezone: str) -> Details:
    """The heaviest plume of the newest window. One window's plumes end at different times."""
    if over.empty:
        drawn_at = None if everywhere.empty else everywhere["observed_at"].max()
        return _details("none", drawn_at, timezone)
    newest = over.sort_values(["observed_at", "starts_at"]).iloc[-1]
    ends_at = over["observed_at"]
    window = over[(ends_at > newest["starts_at"]) | (ends_at == newest["observed_at"])]
    plumes = zip(window["density"].map(hms.DENSITIES.index), window["observed_at"], strict=True)
    rank, seen_at = max(plumes)
    return _details(hms.DENSITIES[rank], seen_at, timezone)


def _details(overhead: str, seen_at: pd.Timestamp | None, timezone: str) -> Details:
    if seen_at is None or pd.isna(seen_at):
        return Details(overhead=overhead)
    at = seen_at.to_pydatetime(warn=False)
    return Details(overhead=overhead, smoke_at=at, observed=clock(at, timezone))
