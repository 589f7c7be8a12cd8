"""Every hazard in range of a place."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext import hazards
from trailtext.hazards import HEAT
from trailtext.queries.proximity import AHEAD_MILES, CORRIDOR_MILES
from trailtext.types import Heading
from trailtext_workers.analysis.course import Approach
from trailtext_workers.analysis.nearby import search
from trailtext_workers.analysis.ruler import Gaps, ruler_for
from trailtext_workers.geometry.geodesy import MILES_PER_DEGREE, Floats, Indices, Shapes
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.located import Located

_HEAT_CELL_MILES = 1
_BUILT_IN = {kind.name for kind in hazards.BUILT_IN}


@dataclass(frozen=True)
class Walker:
    """Someone at a trail mile, going one way."""

    trail: Trail
    mile: float
    sign: int
    """1 towards higher miles, else -1."""

    def miles_until(self, approach: Approach) -> float:
        """To the next mile that it covers, or else to its closest. Negative when behind."""
        runs = approach.runs or [(approach.mile, approach.mile)]
        spans = sorted(sorted(self.sign * (mile - self.mile) for mile in run) for run in runs)
        return next((max(first, 0) for first, last in spans if last >= 0), spans[-1][1])


@dataclass(frozen=True, eq=False)
class Sighting:
    """One hazard: the rows of a frame that share an ID, or a cluster of heat points."""

    columns: "_Columns"
    row: int
    """The position of the nearest of them."""
    is_listed: bool
    """False once its feed has stopped listing all of its rows."""
    id: str
    kind: str
    shapes: Shapes
    miles: float
    start: Floats
    end: Floats
    """With `start`, the closest pair of points."""
    miles_off_route: float
    """From the trail ahead of a walker. Infinite outside the corridor, or with no walker."""

    def value(self, column: str) -> Any:
        """Of the nearest row. None if it is null, or there is no such column."""
        values = self.columns[column]
        value = None if values is None else values[self.row]
        return None if pd.api.types.is_scalar(value) and pd.isna(value) else value


class _Columns(dict[str, Any]):
    """A frame's columns as arrays, each taken once, since reaching one through pandas is slow."""

    def __init__(self, frame: gpd.GeoDataFrame) -> None:
        self._frame = pd.DataFrame(frame, copy=False)

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, self._frame[name].array if name in self._frame else None)


def walker_at(located: Located, heading: Heading | None) -> Walker | None:
    """None unless the place is one mile of a trail, and the direction of travel is known."""
    stretch = located.place.stretch
    if stretch is None or located.trail is None or stretch.from_mile != stretch.to_mile:
        return None
    if (heading := heading or stretch.heading) is None:
        return None
    return Walker(located.trail, stretch.from_mile, 1 if heading == "northbound" else -1)


def walker_on(located: Located) -> Walker | None:
    """As `walker_at`, or at the start of a stretch that is being walked one way."""
    stretch = located.place.stretch
    if stretch is None or located.trail is None or stretch.heading is None:
        return None
    if stretch.heading == "northbound":
        return Walker(located.trail, stretch.from_mile, 1)
    return Walker(located.trail, stretch.to_mile, -1)


def sight(
    frame: gpd.GeoDataFrame,
    located: Located,
    radius_miles: float,
    walker: Walker | None = None,
    kind: str | None = None,
) -> list[Sighting]:
    """The hazards within the radius, or beside the trail ahead of a walker. Nearest first.

    `kind` is that of the frame's source. It goes to every row that names no built-in kind.
    """
    if frame.empty:
        return []
    shapes = np.asarray(frame.geometry.array)
    rows, gaps = search(frame, located.shape, radius_miles)
    miles_off = np.full(len(frame), np.inf)
    if walker:
        route = walker.trail.between(walker.mile, walker.mile + walker.sign * AHEAD_MILES).geometry
        # A closure is looked for as far as a fire, or its fire would be told without it.
        is_wide = kind in (hazards.WILDFIRE.name, hazards.CLOSURE.name)
        wide_miles = radius_miles if is_wide else CORRIDOR_MILES
        ahead, beside = search(frame, route, min(radius_miles, wide_miles))
        miles_off[ahead] = beside.miles
        rows, gaps = _nearest_first(np.union1d(rows, ahead), shapes, located)
    rows, gaps = _edges_before_origins(frame, rows, gaps)
    columns = _Columns(frame)
    ids = frame["id"].to_numpy()[rows]
    given = [None] * len(rows) if columns["kind"] is None else columns["kind"][rows]
    kinds = np.array([k if k in _BUILT_IN else kind or str(k) for k in given], dtype=object)
    unlisted = columns["unlisted_at"]
    listed = np.ones(len(rows), dtype=bool) if unlisted is None else pd.isna(unlisted[rows])
    return [
        Sighting(
            columns,
            int(rows[group[0]]),
            bool(listed[group].any()),
            str(ids[group[0]]),
            str(kinds[group[0]]),
            shapes[rows[group]],
            float(gaps.miles[group[0]]),
            gaps.starts[group[0]],
            gaps.ends[group[0]],
            float(miles_off[rows[group]].min()) if walker else np.inf,
        )
        for group in _groups(ids, kinds == HEAT.name, shapes[rows])
    ]


def _nearest_first(rows: Indices, shapes: Shapes, located: Located) -> tuple[Indices, Gaps]:
    gaps = ruler_for(located.shape).measure(shapes[rows])
    order = np.argsort(gaps.miles, kind="stable")
    return rows[order], gaps.take(order)


def _edges_before_origins(
    frame: gpd.GeoDataFrame, rows: Indices, gaps: Gaps
) -> tuple[Indices, Gaps]:
    """A reported origin is often misplaced. It counts only while its edge is out of range."""
    if "mapped" not in frame:
        return rows, gaps
    ids, mapped = frame["id"].to_numpy()[rows], frame["mapped"].to_numpy(bool, na_value=True)[rows]
    edged = set(ids[mapped]) - {None}
    kept = np.flatnonzero(mapped | np.array([each not in edged for each in ids], dtype=bool))
    return rows[kept], gaps.take(kept)


def _groups(ids: Shapes, is_heat: np.ndarray, shapes: Shapes) -> list[list[int]]:
    """The positions that make up each hazard, in order of their first."""
    labels = pd.factorize(ids)[0]
    # A row with no ID is a hazard of its own.
    labels = np.where(labels < 0, len(ids) + np.arange(len(ids)), labels)
    if is_heat.any():
        labels[is_heat] = -1 - np.array(_clusters(shapely.bounds(shapes[is_heat])[:, :2]))
    groups: dict[int, list[int]] = {}
    for position, label in enumerate(labels.tolist()):
        groups.setdefault(label, []).append(position)
    return list(groups.values())


def _clusters(positions: Floats) -> list[int]:
    """Points in cells that touch share a number."""
    scale = np.array([np.cos(np.radians(np.median(positions[:, 1]))), 1]) * MILES_PER_DEGREE
    cells = [(x, y) for x, y in (positions * scale // _HEAT_CELL_MILES).tolist()]
    unvisited = set(cells)
    numbers: dict[tuple[float, float], int] = {}
    for number, first in enumerate(cells):
        reached = [first]
        while reached:
            if (cell := reached.pop()) in unvisited:
                unvisited.remove(cell)
                numbers[cell] = number
                x, y = cell
                reached += product((x - 1, x, x + 1), (y - 1, y, y + 1))
    return [numbers[cell] for cell in cells]
