"""Checking each row of a feed's reply, so that a bad row costs only itself and is counted."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from trailtext_workers.feeds.feed import Expectations

# A client may add these columns to its rows. They are read here and never stored.
ENDED = "_ended"
"""True where the source says that a hazard is over, so that it is dropped without delay."""
FAULT = "_fault"
"""What the client found wrong with a row, in a few words that follow "3 with ..."."""
EDITED = "_edited"
"""Starts the name of any further column of dates that shows how lately the feed changed."""

NO_SHAPE = "no usable shape"

_RANGES = {
    "acres": (10_000_000, "an impossible size"),
    "mapped_acres": (10_000_000, "an impossible size"),
    "contained": (100, "an impossible percentage"),
}
_PAST = ("observed_at", "discovered_at", EDITED)
_CLOCK_SKEW = timedelta(hours=1)
_EARLIEST, _LATEST = datetime(1901, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
_NEAR_ZERO = (datetime(1969, 12, 31, tzinfo=UTC), datetime(1970, 2, 1, tzinfo=UTC))
"""Where a date lands when it is 0, -1, or seconds read as milliseconds."""


@dataclass(frozen=True)
class Screened:
    """A reply with its impossible values made unknown."""

    rows: gpd.GeoDataFrame
    """Those that have not ended, and can be used."""
    shapeless: gpd.GeoDataFrame
    """Those that have not ended, and cannot be placed."""
    ended: gpd.GeoDataFrame
    """Those that the source says are over."""
    received: int
    newest: datetime | None
    """The latest believable date on any row."""
    faults: dict[str, int]
    """How many rows had each fault. A row counts once, under its gravest."""

    @property
    def share_with_shapes(self) -> float:
        total = len(self.rows) + len(self.shapeless)
        return len(self.rows) / total if total else 1


def screen(reply: gpd.GeoDataFrame, expect: Expectations, at: datetime) -> Screened:
    frame = reply.reset_index(drop=True)
    ended = frame.pop(ENDED).isin([True]) if ENDED in frame else pd.Series(False, frame.index)
    fault = frame.pop(FAULT) if FAULT in frame else pd.Series(None, frame.index)
    frame, impossible = without_impossible_values(frame, at)
    placed = is_on_earth(frame.geometry.to_numpy())
    fault = impossible.fillna(fault.astype(object)).mask(~placed & ~ended, NO_SHAPE)
    frame.loc[~placed, frame.geometry.name] = None
    frame["id"] = _ids(frame)

    dates = [frame[name].max() for name in _dates(frame) if name.startswith(_PAST)]
    newest = max((date.to_pydatetime(warn=False) for date in dates if pd.notna(date)), default=None)
    frame = frame.drop(columns=[name for name in frame.columns if name.startswith(EDITED)])
    current = ~ended & ~is_outdated(frame, expect, at)
    usable = placed | expect.keeps_shapeless
    return Screened(
        rows=frame[current & usable].reset_index(drop=True),
        shapeless=frame[current & ~usable].reset_index(drop=True),
        ended=frame[ended].reset_index(drop=True),
        received=len(frame),
        newest=newest,
        faults=dict(Counter(fault.dropna())),
    )


def without_impossible_values(
    given: gpd.GeoDataFrame, at: datetime
) -> tuple[gpd.GeoDataFrame, "pd.Series[Any]"]:
    """The frame with impossible dates, sizes and percentages as nulls, and each row's fault."""
    frame, fault = given.copy(deep=False), pd.Series(None, given.index, dtype=object)
    for name in _dates(frame):
        dates = frame[name].array
        latest = at + _CLOCK_SKEW if name.startswith(_PAST) else _LATEST
        is_near_zero = (dates >= _NEAR_ZERO[0]) & (dates <= _NEAR_ZERO[1])
        if (bad := (dates < _EARLIEST) | (dates > latest) | is_near_zero).any():
            frame[name], fault = frame[name].mask(bad), fault.mask(bad, "an impossible date")
    for name, (most, words) in _RANGES.items():
        if name in frame:
            values = pd.to_numeric(column := frame[name], errors="coerce")
            bad = column.notna() & ~values.between(0, most)
            if bad.any() or values.dtype != column.dtype:
                frame[name], fault = values.mask(bad), fault.mask(bad, words)
    return frame, fault


def is_on_earth(shapes: NDArray[Any]) -> NDArray[np.bool_]:
    """False for no shape, and for one that is not in longitude and latitude.

    Swapping the axes of a place in the eastern US puts it in Antarctica, and a position that is
    not known is often sent as 0, 0.
    """
    west, south, east, north = shapely.bounds(shapes).T
    in_range = (np.fmax(-west, east) <= 180.001) & (south >= -60) & (north <= 90)
    return np.asarray(in_range & ~((east == 0) & (south == 0)))


def is_outdated(frame: gpd.GeoDataFrame, expect: Expectations, at: datetime) -> "pd.Series[bool]":
    """Observations that are too old to tell."""
    if expect.observed_for_s is None:
        return pd.Series(False, frame.index)
    return frame["observed_at"] < at - timedelta(seconds=expect.observed_for_s)


def _dates(frame: gpd.GeoDataFrame) -> list[str]:
    types = frame.dtypes.items()
    return [str(name) for name, dtype in types if isinstance(dtype, pd.DatetimeTZDtype)]


def _ids(frame: gpd.GeoDataFrame) -> "pd.Series[str]":
    """A row with no ID is known by its position, which unlike its row number outlasts a refresh."""
    ids = frame["id"].astype("str") if "id" in frame else pd.Series(None, frame.index, dtype="str")
    if not ids.hasnans:
        return ids
    corners = frame[ids.isna()].bounds
    made = [",".join(f"{degrees:.4f}" for degrees in row) for row in corners.to_numpy()]
    return ids.fillna(pd.Series(made, corners.index, dtype="str"))
