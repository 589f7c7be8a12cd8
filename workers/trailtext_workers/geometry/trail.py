"""A trail: a line with a mile at every vertex."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from trailtext.errors import BadInput
from trailtext_workers.geometry.mileage import GEOD, Floats, feet_on_segments, measure

_BLOCK = 256


class RoadCrossing(NamedTuple):
    name: str
    """The road: "I-90"."""
    mile: float
    place: str | None = None
    """Where it crosses: "Snoqualmie Pass"."""


@dataclass(frozen=True, eq=False)
class Trail:
    id: str
    name: str
    credit: str
    lon: Floats
    lat: Floats
    miles: Floats
    """Never decreasing."""
    starts: NDArray[np.intp]
    """Where each connected part starts. A gap is never drawn or measured across."""
    markers: Floats = field(default_factory=lambda: np.empty((0, 3)))
    """Rows of mile, longitude and latitude, in mile order."""
    crossings: tuple[RoadCrossing, ...] = ()
    """The road crossings that are listed, in mile order. There may be others."""

    @classmethod
    def build(
        cls,
        id: str,  # noqa: A002
        name: str,
        credit: str,
        parts: Sequence[shapely.LineString],
        markers: ArrayLike | None = None,
    ) -> Self:
        """Markers, as rows of mile, lon and lat, set the parts' order, direction and miles.

        Without any that lie on the line, the parts are measured in the order given, from zero.
        """
        lines = [shapely.get_coordinates(part) for part in parts if part.length > 0]
        if not lines:
            raise BadInput(f"{name} has no line.")
        posts = np.asarray([] if markers is None else markers, dtype=float).reshape(-1, 3)
        lines, miles, posts = measure(lines, posts[np.isfinite(posts).all(axis=1)])
        lon, lat = np.concatenate(lines).T.copy()
        starts = np.cumsum([0, *map(len, lines[:-1])], dtype=np.intp)
        return cls(id, name, credit, lon, lat, miles, starts, posts)

    @property
    def first_mile(self) -> float:
        return float(self.miles[0])

    @property
    def last_mile(self) -> float:
        return float(self.miles[-1])

    @cached_property
    def geometry(self) -> shapely.LineString | shapely.MultiLineString:
        parts = np.split(np.column_stack([self.lon, self.lat]), self.starts[1:])
        lines = [shapely.LineString(part) for part in parts]
        return lines[0] if len(lines) == 1 else shapely.MultiLineString(lines)

    def point_at(self, mile: float) -> shapely.Point:
        """A mile past an end is at that end, and one in a gap is at the gap's nearer side."""
        after = int(np.clip(np.searchsorted(self.miles, mile), 1, len(self.miles) - 1))
        low, high = self.miles[after - 1], self.miles[after]
        share = float(np.clip((mile - low) / (high - low), 0, 1)) if high > low else 0.0
        if after in self.starts:
            share = round(share)
        lon, lat = (v[after - 1] + share * (v[after] - v[after - 1]) for v in (self.lon, self.lat))
        return shapely.Point(lon, lat)

    def between(self, from_mile: float, to_mile: float) -> Self:
        """The part between two miles, given in either order. It keeps the whole trail's miles."""
        low, high = sorted(np.clip([from_mile, to_mile], self.first_mile, self.last_mile))
        if low == self.first_mile and high == self.last_mile:
            return self
        spans = zip(self.starts, [*self.starts[1:], len(self.miles)], strict=True)
        parts = [
            self._cut(slice(start, end), low, high)
            for start, end in spans
            if self.miles[start] < high and self.miles[end - 1] > low
        ]
        if not parts:
            point = self.point_at(low)
            parts = [np.array([[point.x, point.x], [point.y, point.y], [low, high]])]
        lon, lat, miles = np.hstack(parts)
        return replace(
            self,
            lon=lon,
            lat=lat,
            miles=miles,
            starts=np.cumsum([0, *(part.shape[1] for part in parts[:-1])], dtype=np.intp),
            markers=self.markers[(self.markers[:, 0] >= low) & (self.markers[:, 0] <= high)],
            crossings=tuple(c for c in self.crossings if low <= c.mile <= high),
        )

    def nearest(self, lon: float, lat: float) -> tuple[float, float]:
        """The mile of the trail's nearest point, and how many metres away that is."""
        flat = np.array([np.cos(np.radians(lat)), 1])
        firsts, lows, highs = self._blocks
        spot = np.array([lon, lat])
        # A block whose box is further off than some block's first vertex cannot be nearest.
        least = np.hypot(*((np.clip(spot, lows, highs) - spot) * flat).T)
        reach = np.hypot(*((self._points(firsts) - spot) * flat).T).min()
        at = (firsts[least <= reach][:, None] + np.arange(_BLOCK)).ravel()
        at = at[(at < len(self.miles) - 1) & ~np.isin(at + 1, self.starts)]
        shares, offsets = feet_on_segments(
            spot * flat, self._points(at) * flat, self._points(at + 1) * flat
        )
        first, share = at[offsets.argmin()], shares[offsets.argmin()]
        x, y, mile = (
            v[first] + share * (v[first + 1] - v[first]) for v in (self.lon, self.lat, self.miles)
        )
        return float(mile), float(GEOD.inv(lon, lat, x, y)[2])

    def mile_within(self, lon: float, lat: float, reach_m: float) -> float | None:
        """The nearest mile, unless the trail is further off than this."""
        mile, off_m = self.nearest(lon, lat)
        return mile if off_m <= reach_m else None

    def _points(self, at: NDArray[np.intp]) -> Floats:
        return np.column_stack([self.lon[at], self.lat[at]])

    @cached_property
    def _blocks(self) -> tuple[NDArray[np.intp], Floats, Floats]:
        """Runs of segments: the first vertex of each, and the corners of its box."""
        firsts = np.arange(0, len(self.miles) - 1, _BLOCK)
        points = np.column_stack([self.lon, self.lat])
        lows = np.minimum.reduceat(np.minimum(points[:-1], points[1:]), firsts)
        highs = np.maximum.reduceat(np.maximum(points[:-1], points[1:]), firsts)
        return firsts, lows, highs

    def _cut(self, part: slice, low: float, high: float) -> Floats:
        miles = self.miles[part]
        ends = np.clip([low, high], miles[0], miles[-1])
        inside = slice(np.searchsorted(miles, ends[0], "right"), np.searchsorted(miles, ends[1]))
        rows = []
        for values in (self.lon[part], self.lat[part], miles):
            first, last = np.interp(ends, miles, values)
            rows.append(np.concatenate([[first], values[inside], [last]]))
        rows[-1][[0, -1]] = ends
        return np.array(rows)
