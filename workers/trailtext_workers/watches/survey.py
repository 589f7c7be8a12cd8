"""What is news to each of many watches.

A place is a point, and a stretch a row of points. Arithmetic on the balls that hold the hazards
rules out nearly every pair. Each hazard that is left is measured once, from all its points.
"""

import contextlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
import shapely
import structlog
from shapely.errors import GEOSException

from trailtext.errors import Pending, TrailtextError
from trailtext.hazards import HEAT
from trailtext.records.watch import Watch
from trailtext_workers.analysis.nearby import search
from trailtext_workers.context import Context
from trailtext_workers.geometry.geodesy import Floats, Indices, Shapes
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.watches.board import HazardIndex, neighbours
from trailtext_workers.watches.space import chords, in_space
from trailtext_workers.watches.topics import topic_of

CLOSE_MILES = 1.05
"""What is written as a mile or less."""
_STEP_MILES = 0.2
_COARSE = 5
"""A first pass looks from one in this many of a stretch's points."""
_LONGEST_MILES = 300
"""A longer stretch is measured as a line, like a region."""

log = structlog.get_logger()


class News(NamedTuple):
    key: str
    row: int
    miles: float
    told_miles: float | None
    """None if they have not heard of it."""


@dataclass(frozen=True)
class _Points:
    positions: Floats
    space: Floats


def news_within(told_miles: Floats) -> Floats:
    """How near a hazard must be to be news, given how near it was said to be (or infinity).

    That is two fifths or five miles closer, then within a mile, then at the place itself.
    """
    clearly = np.maximum(np.maximum(told_miles * 0.6, told_miles - 5), CLOSE_MILES)
    return np.where(told_miles > CLOSE_MILES, clearly, np.where(told_miles > 0, 0, -np.inf))


def judge(board: HazardIndex, row: int, miles: float, told: Mapping[str, float]) -> News | None:
    """A row that is in range, if it is news."""
    key, anchor = board.keys[row], board.anchors[row]
    if key != anchor:
        # Heat beside a fire is news only where it has run ahead of the edge that they know.
        # A fire that is out of range or held back by the cap must not hide heat at their door.
        if anchor not in told and miles > CLOSE_MILES:
            return None
        kin = [key, anchor]
    else:
        kin = neighbours(key) if topic_of(key) == HEAT.name else [key]
    known = min((told[name] for name in kin if name in told), default=None)
    is_news = known is None or (miles < known and miles <= news_within(np.array(known)))
    return News(key, row, miles, known) if is_news else None


def _told(told: Mapping[str, float], keys: Shapes) -> Floats:
    return np.fromiter(map(told.get, keys.tolist(), repeat(np.inf)), float, len(keys))


class Survey:
    """One board, and the ground of the watches that have been measured against it."""

    def __init__(self, context: Context, board: HazardIndex) -> None:
        self._context = context
        self._board = board
        self._squares = (board.centres**2).sum(axis=1)
        self._trails: dict[str, tuple[Floats, _Points]] = {}
        self._searches: dict[tuple[str, float], dict[int, float]] = {}

    def news(
        self, watches: Sequence[Watch], told: Sequence[Mapping[str, float]]
    ) -> list[list[News] | None]:
        """For each watch, nearest first and one for each key. None if its ground is not known."""
        return [
            None if rows is None else self._judged(rows, known)
            for rows, known in zip(self.near(watches, told), told, strict=True)
        ]

    def near(
        self, watches: Sequence[Watch], told: Sequence[Mapping[str, float]]
    ) -> list[dict[int, float] | None]:
        """For each watch, the miles to each row in range that is near enough to be news."""
        found: list[dict[int, float] | None] = [None] * len(watches)
        doubts: dict[int, list[tuple[dict[int, float], float, Floats]]] = defaultdict(list)
        for number, (watch, known) in enumerate(zip(watches, told, strict=True)):
            with contextlib.suppress(TrailtextError, Pending):
                if (points := self._points(watch)) is None:
                    found[number] = self._searched(watch)
                    continue
                rows = found[number] = {}
                for row, limit, least, gaps in self._screened(points, watch.radius_miles, known):
                    if spread := self._board.spreads[row]:
                        # A point cannot be the nearest if it is a whole ball behind another.
                        ceiling = min(limit, least + 2 * spread)
                        doubts[row].append((rows, limit, points.positions[gaps <= ceiling]))
                    else:
                        rows[row] = least
        for row, cases in doubts.items():
            try:
                nearest = self._measured(row, [positions for *_, positions in cases])
            except (ValueError, GEOSException):
                log.exception("a hazard's shape could not be measured")
                continue
            for (rows, limit, _), miles in zip(cases, nearest, strict=True):
                if miles <= limit:
                    rows[row] = miles
        return found

    def _screened(
        self, points: _Points, radius_miles: float, told: Mapping[str, float]
    ) -> list[tuple[int, float, float, Floats]]:
        """Rows that may be news: how near each must be, and its least miles from any and each."""
        board, count = self._board, len(points.space)
        middle = points.space[count // 2]
        squares = self._squares - board.centres @ (2 * middle) + middle @ middle
        floors = np.sqrt(np.abs(squares)) - board.spreads
        if count > 1:
            floors -= np.linalg.norm(points.space - middle, axis=1).max()
        rows = np.flatnonzero(floors <= radius_miles)
        limits = np.minimum(board.reaches[rows], radius_miles)
        for keys in (board.anchors, board.keys):
            limits = np.minimum(limits, news_within(_told(told, keys[rows])))
            kept = floors[rows] <= limits
            rows, limits = rows[kept], limits[kept]
            if not len(rows):
                return []
        space = points.space - middle
        if count > _COARSE:
            few = space[::_COARSE]
            slack = np.linalg.norm(space - few.repeat(_COARSE, axis=0)[:count], axis=1).max()
            nearest = chords(few, board.centres[rows] - middle).min(axis=0)
            kept = nearest - board.spreads[rows] - slack <= limits
            rows, limits = rows[kept], limits[kept]
        gaps = chords(board.centres[rows] - middle, space) - board.spreads[rows, None]
        least = gaps.min(axis=1)
        kept = least <= limits
        columns = (values[kept].tolist() for values in (rows, limits, least))
        return list(zip(*columns, gaps[kept], strict=True))

    def _measured(self, row: int, groups: list[Floats]) -> list[float]:
        """Miles from a row to the nearest position of each group. Stretches share positions."""
        distinct, which = np.unique(np.concatenate(groups).view(complex), return_inverse=True)
        points = np.asarray(shapely.points(distinct.real, distinct.imag))
        miles = self._board.ruler(row).measure(points).miles[which.ravel()]
        starts: Indices = np.cumsum([0, *map(len, groups[:-1])])
        return [float(least) for least in np.minimum.reduceat(miles, starts)]

    def _points(self, watch: Watch) -> _Points | None:
        place, stretch = watch.place, watch.place.stretch
        if place.kind == "point":
            positions = np.array([[place.lon, place.lat]])
            return _Points(positions, in_space(positions))
        if stretch is None or stretch.to_mile - stretch.from_mile > _LONGEST_MILES:
            return None
        if stretch.trail_id not in self._trails:
            trail = rebuild(self._context, place).trail
            assert trail is not None
            # A step that would fall in a gap moves on to where the trail resumes.
            miles = np.arange(trail.first_mile, trail.last_mile + _STEP_MILES, _STEP_MILES)
            after = np.searchsorted(trail.miles, miles).clip(1, len(trail.miles) - 1)
            miles = np.where(np.isin(after, trail.starts), trail.miles[after], miles)
            line = [np.interp(miles, trail.miles, axis) for axis in (trail.lon, trail.lat)]
            positions = np.column_stack(line)
            self._trails[stretch.trail_id] = miles, _Points(positions, in_space(positions))
        miles, whole = self._trails[stretch.trail_id]
        ends = stretch.from_mile - _STEP_MILES / 2, stretch.to_mile + _STEP_MILES / 2
        first, last = miles.searchsorted(ends)
        return (
            _Points(whole.positions[first:last], whole.space[first:last]) if last > first else None
        )

    def _searched(self, watch: Watch) -> dict[int, float]:
        name = (watch.place.model_dump_json(), watch.radius_miles)
        if name not in self._searches:
            shape = rebuild(self._context, watch.place).shape
            rows, gaps = search(self._board.frame, shape, watch.radius_miles)
            kept = gaps.miles <= self._board.reaches[rows]
            pairs = zip(rows[kept].tolist(), gaps.miles[kept].tolist(), strict=True)
            self._searches[name] = dict(pairs)
        return self._searches[name]

    def _judged(self, rows: dict[int, float], told: Mapping[str, float]) -> list[News]:
        found: dict[str, News] = {}
        for row in sorted(rows, key=rows.__getitem__):
            if self._board.keys[row] not in found and (
                news := judge(self._board, row, rows[row], told)
            ):
                found[news.key] = news
        return list(found.values())
