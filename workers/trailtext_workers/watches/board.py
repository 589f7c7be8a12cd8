"""Every hazard that a watch can report, in one indexed table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext.hazards import ALERT, CLOSURE, FIRE_KINDS, HEAT, WatchRule
from trailtext.hazards.registry import Kinds
from trailtext_workers.analysis.cut import stack
from trailtext_workers.analysis.ruler import Ruler
from trailtext_workers.feeds.geojson import numbers
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.geodesy import MILES_PER_DEGREE, Floats, Shapes
from trailtext_workers.watches.space import balls
from trailtext_workers.watches.topics import topic_for

HEAT_MILES = 2
"""Heat this near a fire is that fire's, and heat about this near other heat is the same heat."""

_KEY_COLUMNS = ("id", "kind", "name", "zone", "issuer")


@dataclass(frozen=True)
class HazardIndex:
    """Arrays run parallel to the frame's rows."""

    frame: gpd.GeoDataFrame
    shapes: Shapes
    keys: Shapes
    """What a row is remembered under. It outlasts reissues, but not a change of severity."""
    anchors: Shapes
    """Its key, or for heat beside a fire, that fire's."""
    centres: Floats
    spreads: Floats
    reaches: Floats
    """How far off a row can matter, whatever a watch's radius."""
    listed: frozenset[str]
    _rulers: dict[int, Ruler] = field(default_factory=dict)

    @classmethod
    def of(cls, parts: Iterable[gpd.GeoDataFrame], known: Kinds) -> Self:
        columns: dict[str, list[str]] = {name: [] for name in (*_KEY_COLUMNS, "status", "level")}
        blank = gpd.GeoDataFrame(columns, geometry=[], crs=CRS, dtype="str")
        frame = stack([blank.assign(severity=np.nan), *parts])
        # A shape that is missing, empty or off the globe has no bounds that pass.
        is_placed = (np.abs(frame.bounds.to_numpy()) <= [360, 90, 360, 90]).all(axis=1)
        frame = frame[is_placed].reset_index(drop=True)
        shapes, kinds = np.asarray(frame.geometry.array), frame["kind"].to_numpy()
        rows = zip(*(frame[name] for name in _KEY_COLUMNS), shapely.bounds(shapes), strict=True)
        keys = np.array([_key(*row) for row in rows], dtype=object)
        frame["severity"] = numbers(frame["severity"]).mask(kinds == HEAT.name)
        for row, severity in frame["severity"].dropna().to_dict().items():
            keys[row] += f":{severity:g}"
        anchors = keys.copy()
        heat = np.flatnonzero(kinds == HEAT.name)
        fires = np.flatnonzero(np.isin(kinds, FIRE_KINDS))
        for row, fire in _fires_beside(shapes[heat], shapes[fires]).items():
            anchors[heat[row]] = keys[fires[fire]]
            keys[heat[row]] = f"heat:{keys[fires[fire]]}"
        rules = {kind: known[kind].watch or WatchRule() for kind in set(kinds)}
        within = (rules[kind].within_miles for kind in kinds)
        reaches = np.array([np.inf if miles is None else miles for miles in within], dtype=float)
        return cls(frame, shapes, keys, anchors, *balls(shapes), reaches, frozenset(keys))

    def value(self, column: str, row: int) -> Any:
        return self.frame[column].array[row]

    def rows_of(self, row: int) -> list[int]:
        """For a fire, every shape that it has. Otherwise only this row."""
        if self.value("kind", row) not in FIRE_KINDS:
            return [row]
        return [int(each) for each in np.flatnonzero(self.keys == self.keys[row])]

    def ruler(self, row: int) -> Ruler:
        if row not in self._rulers:
            self._rulers[row] = Ruler(self.shapes[row])
        return self._rulers[row]


def neighbours(key: str) -> list[str]:
    """For heat away from fires, the keys of its own cell and those around it."""
    x, y = map(int, key.removeprefix("heat:").split(","))
    return [f"heat:{x + east},{y + north}" for east in (-1, 0, 1) for north in (-1, 0, 1)]


def _key(
    identity: object, kind: str, name: object, zone: object, issuer: object, corner: Floats
) -> str:
    topic = topic_for(kind)
    if kind == HEAT.name:
        x, y = corner[:2] // (HEAT_MILES / MILES_PER_DEGREE)
        return f"{topic}:{x:.0f},{y:.0f}"
    if kind == ALERT.name:
        # Each reissue has a new ID.
        return f"{topic}:{name}:{zone if isinstance(zone, str) and zone else issuer}"
    if pd.isna(identity):
        return f"{topic}:{name}@{corner[0]:.3f},{corner[1]:.3f}"
    # One order closes many routes and sites.
    return f"{topic}:{str(identity).partition(':')[0] if kind == CLOSURE.name else identity}"


def _fires_beside(heat: Shapes, fires: Shapes) -> dict[int, int]:
    """For each heat point that has a fire beside it, the nearest such fire."""
    if not len(heat) or not len(fires):
        return {}

    def flatten(points: Floats) -> Floats:
        # Sinusoidal about the Pacific states: it shears the far east a little, which is harmless.
        east = (points[:, 0] + 115) * np.cos(np.radians(points[:, 1]))
        return np.column_stack([east, points[:, 1]]) * MILES_PER_DEGREE

    outlines = shapely.simplify(fires, 0.001, preserve_topology=False)
    outlines = np.where(shapely.is_empty(outlines), shapely.envelope(fires), outlines)
    tree = shapely.STRtree(shapely.transform(outlines, flatten))
    pairs = tree.query_nearest(shapely.transform(heat, flatten), HEAT_MILES, all_matches=False)
    return dict(zip(*pairs.tolist(), strict=True))
