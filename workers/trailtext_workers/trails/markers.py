"""Mile markers among a file's waypoints, and whether they agree with the line."""

import re
from dataclasses import dataclass

import numpy as np
from shapely import LineString

from trailtext.errors import BadInput
from trailtext.types import KM_PER_MILE
from trailtext_workers.geometry.mileage import Floats
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.routefiles.contents import RouteFile, some_of
from trailtext_workers.routefiles.feature import Feature, line
from trailtext_workers.routefiles.wild_points import GAP_MILES, step_miles

_MAX_MILE = 100_000
_NUMBER = r"(?P<number>[1-9],\d{3}(?:\.\d+)?(?!\d)|\d+(?:[.,]\d+)?)"
_UNIT = r"(?P<unit>miles?|milla|mileage|mi|mm|mp|km|kilomet(?:er|re))(?:[ _]?(?:marker|post))?"
_NAMED = (
    re.compile(rf"(?<![a-z]){_UNIT}[ _.:#-]*{_NUMBER}"),
    # "3 Mile Creek" is a place, so nothing may follow the unit.
    re.compile(rf"^{_NUMBER} ?{_UNIT}\.?$"),
)
_SLACK_MILES = 0.5
_REFUSED_RATIO = 2
"""Between two markers, their miles and the line's length may differ by this factor, plus slack."""
_NOTED_RATIO = 1.3


@dataclass(frozen=True)
class Markers:
    filename: str
    rows: Floats
    """Mile, longitude and latitude, in mile order."""
    waypoints: list[Feature]
    """The waypoint of each row."""

    def __len__(self) -> int:
        return len(self.waypoints)

    def traced(self) -> list[LineString]:
        """Straight lines from each marker to the next, except where they are miles apart."""
        apart = np.maximum(step_miles(self.rows[:, 1:]), np.diff(self.rows[:, 0]))
        runs = np.split(self.rows[:, 1:], np.flatnonzero(apart > GAP_MILES) + 1)
        return [part for part in map(line, runs) if not part.is_empty]

    def check(self, trail: Trail) -> list[str]:
        """Notes on markers that are unused or doubtful. Refuses miles that cannot be right."""
        indexes = {tuple(row): i for i, row in reversed(list(enumerate(self.rows.tolist())))}
        used = [indexes[tuple(row)] for row in trail.markers.tolist()]
        notes = self._compare(trail, used) if len(used) > 1 else []
        if unused := sorted(set(range(len(self))) - set(used)):
            notes.append(
                f"{trail.name}: {len(unused)} of {len(self)} mile markers are not used, as they "
                "are off the line, repeated or out of order: "
                f"{some_of([self._named(i) for i in unused], len(unused))}."
            )
        return notes

    def _compare(self, trail: Trail, used: list[int]) -> list[str]:
        along = np.concatenate(
            [[0], np.cumsum(step_miles(np.column_stack([trail.lon, trail.lat])))]
        )
        miles = trail.markers[:, 0]
        stated, measured = np.diff(miles), np.diff(np.interp(miles, trail.miles, along))
        # Nothing is known of the trail's length across a gap in the line.
        gap_miles = (trail.miles[trail.starts[1:]] + trail.miles[trail.starts[1:] - 1]) / 2
        is_whole = np.diff(np.searchsorted(gap_miles, miles)) == 0

        def differing(ratio: float) -> list[str]:
            low, high = np.minimum(stated, measured), np.maximum(stated, measured)
            return [
                f"{self._named(used[i])} and {self._named(used[i + 1])} are {stated[i]:.1f} miles "
                f"apart by their numbers, but {measured[i]:.1f} along the line"
                for i in np.flatnonzero(is_whole & (high > low * ratio + _SLACK_MILES))
            ]

        if wrong := differing(_REFUSED_RATIO):
            raise BadInput(
                f"{self.filename}: {some_of(wrong, len(wrong))}. Correct the marker that is wrong."
            )
        total = stated[is_whole].sum(), measured[is_whole].sum()
        if abs(total[0] - total[1] * KM_PER_MILE) < total[0] / 10:
            return [
                f"{self.filename}: The markers span {total[0]:.1f} where the line is "
                f"{total[1]:.1f} miles long. If they are kilometres, put km in their heading."
            ]
        doubtful = differing(_NOTED_RATIO)
        return [f"{self.filename}: {some_of(doubtful, len(doubtful))}."] if doubtful else []

    def _named(self, index: int) -> str:
        waypoint = self.waypoints[index]
        details = ", ".join(filter(None, [waypoint.name, waypoint.where]))
        return f"mile {self.rows[index, 0]:g} ({details})"


def markers_in(route: RouteFile, *, is_marker_file: bool) -> Markers:
    """Beside a line, a waypoint called "1072" is as likely a junction's number as a mile."""
    if route.question:
        raise BadInput(route.question, field="mileColumn")
    # Where a column gives the miles, a row that leaves it blank is not a marker.
    bare_numbers = is_marker_file and all(feature.mile is None for feature in route.features)
    found, without = [], []
    for feature in route.features:
        mile = _mile_in(feature.name.lower()) if feature.mile is None else feature.mile
        if mile is None and bare_numbers and (mile := _bare_number(feature.name)) is not None:
            route.guess("It has no column of miles, so the waypoints' names were read as miles.")
        if mile is not None and abs(mile) < _MAX_MILE:
            found += [((mile, point.x, point.y), feature) for point in feature.pieces("Point")[:1]]
        elif is_marker_file and feature.pieces("Point"):
            without.append(feature.where)
    route.skip("with no mile", range(len(without)), without.__getitem__)
    found.sort(key=lambda marker: marker[0])
    rows = np.array([row for row, _ in found], dtype=float).reshape(-1, 3)
    return Markers(route.name, rows, [feature for _, feature in found])


def _mile_in(name: str) -> float | None:
    for pattern in _NAMED:
        if match := pattern.search(name):
            return _value(match["number"]) / (KM_PER_MILE if match["unit"].startswith("k") else 1)
    return None


def _bare_number(name: str) -> float | None:
    """Halfmile's waypoints write mile 12.5 as "0012-5"."""
    bare = re.fullmatch(_NUMBER, re.sub(r"-5$", ".5", name))
    return _value(bare["number"]) if bare else None


def _value(number: str) -> float:
    grouped = re.match(r"[1-9],\d{3}(?!\d)", number)
    return float(number.replace(",", "" if grouped else "."))
