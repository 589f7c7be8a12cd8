"""CSV of track points, waypoints or mile markers, as spreadsheets save it."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from anyascii import anyascii

from trailtext.errors import BadInput
from trailtext_workers.routefiles import distances
from trailtext_workers.routefiles.contents import NO_POSITION, ROWS, SHAPES, RouteFile
from trailtext_workers.routefiles.feature import Positions, label, line
from trailtext_workers.routefiles.wild_points import GAP_MILES, step_miles

_HEADER_ROWS = 50
_MOST_COLUMNS = 500
_DIGIT = re.compile(r"\d(?<!#DIV/0)")
"""A digit, other than the one in a spreadsheet's error value."""
_DEGREES = r"(dd|deg|degrees|decimal|decimaldegrees|wgs84|n|e)?"
_COLUMNS = {
    "lat": (rf"(gps|position|decimal)?lat(itude?)?{_DEGREES}", "(point)?y"),
    "lon": (rf"(gps|position|decimal)?(lon|long|lng|longitude?){_DEGREES}", "(point)?x"),
    "name": ("name|title|label|nombre|waypoint|marker",),
    "track": ("(track|trail|route)(name|id|fid)?",),
    "segment": ("(track)?seg(ment)?(id)?",),
}
_DEGREES_CELL = re.compile(r"([NSEW]?) ?([-+]?\d*[.,]?\d+(?:E[-+]?\d+)?) ?°? ?([NSEW]?)")


class _Row(NamedTuple):
    number: int
    lon: float
    lat: float
    name: str
    track: str
    segment: str
    distance: str


def read(text: str, route: RouteFile, mile_column: str | None, *, as_markers: bool) -> None:
    route.count(ROWS, max(text.count("\n"), text.count("\r")) - 1)
    table = _Table(text, route, mile_column)
    rows = list(table.rows())
    rows = [rows[i] for i in route.placed(_positions(rows), lambda i: f"line {rows[i].number}")]
    is_track = not as_markers and _is_track(rows)
    if is_track and not mile_column:
        table.ignore_recorded_distance()
    if not is_track or (table.heading and all(row.distance for row in rows)):
        _add_waypoints(rows, table, route)
        return
    # A name on every row is the track's. A name on a few rows is a waypoint's.
    all_named = all(row.name for row in rows)
    by_name = all_named and len({row.name for row in rows}) * 2 < len(rows)
    tracks: dict[str, list[_Row]] = {}
    for row in rows:
        name = row.track or (row.name if by_name else "")
        tracks.setdefault(name and label(name), []).append(row)
    route.require_room(SHAPES, len(tracks))
    for name, track in tracks.items():
        route.add(name, map(line, _runs(track, route)), f"line {track[0].number}")
    marked = [r for r in rows if (table.heading and r.distance) or (r.name and not all_named)]
    _add_waypoints(marked, table, route)


class _Table:
    """The rows of a CSV, read one at a time, with only the cells that matter kept."""

    def __init__(self, text: str, route: RouteFile, mile_column: str | None) -> None:
        self._text, self._route = text, route
        if (found := find_header(text, columns_of)) is None:
            raise BadInput(
                "The file is not GPX, KML, KMZ or GeoJSON, nor a CSV with a header row that names "
                "a latitude and a longitude column."
            )
        self._delimiter, self._skipped, self._header = found
        self.heading = distances.choose(self._header[:_MOST_COLUMNS], mile_column, route)
        """Of the column of trail miles."""
        self.decimal_mark = "."

    def ignore_recorded_distance(self) -> None:
        """A recorder's running distance beside each point does not make the points markers."""
        likely = filter(distances.is_likely, self._header[:_MOST_COLUMNS])
        if all(map(distances.is_plain_distance, likely)):
            self.heading = self._route.question = None

    def rows(self) -> Iterator[_Row]:
        columns = columns_of(self._header)
        if self.heading:
            columns["distance"] = self._header.index(self.heading)
        lines = io.StringIO(self._text + "\n\n", newline=None)
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        number = 1
        try:
            for index, values in enumerate(reader):
                if index >= self._skipped:
                    if reader.line_num > number and any(map(self._holds_rows, values)):
                        raise BadInput(f"Line {number} has a quotation mark that is not closed.")
                    if row := self._row(values, columns, number):
                        yield row
                number = reader.line_num + 1
        except csv.Error as error:
            raise BadInput(f"The CSV is broken at line {reader.line_num}: {error}.") from None

    def _holds_rows(self, cell: str) -> bool:
        """A cell may hold line breaks, but not a line with a position in cells of its own."""
        degrees = r"[-+]?\d{1,3}[.,]\d{1,17}"
        position = rf"{degrees}{re.escape(self._delimiter)}{degrees}"
        return "\n" in cell and bool(re.search(position, cell[:2000]))

    def _row(self, values: list[str], columns: dict[str, int], number: int) -> _Row | None:
        cells = {role: values[i].strip() for role, i in columns.items() if i < len(values)}
        if not values or values[0].strip(" :").lower() in ("total", "totals"):
            return None
        # Blank rows, units, a repeated header, lost fixes and unsurveyed markers have no position.
        given = [_DIGIT.search(cells.get(role, "")) for role in ("lat", "lon")]
        if not all(given):
            is_whole = len(values) > max(columns.values())
            if any(given) or (is_whole and any(map(_DIGIT.search, values))):
                self._route.skip(NO_POSITION, [number], "line {}".format)
            return None
        if any(value.strip() for value in values[len(self._header) :]):
            raise BadInput(
                f"Line {number} has more cells than the header. "
                "With decimal commas, separate the cells with semicolons."
            )
        lon, lat = _degrees(cells, "lon", number), _degrees(cells, "lat", number)
        if "," in cells["lat"]:
            self.decimal_mark = ","
        texts = (cells.get(role, "") for role in ("name", "track", "segment", "distance"))
        return _Row(number, lon, lat, *texts)


def find_header(
    text: str, columns: Callable[[list[str]], dict[str, int]]
) -> tuple[str, int, list[str]] | None:
    """The delimiter, how many rows to skip, and the first row that names both coordinates."""
    for delimiter in ",;\t|":
        start = io.StringIO(text[:100_000], newline=None)
        reader = csv.reader(start, delimiter=delimiter, skipinitialspace=True)
        for count, values in enumerate(itertools.islice(reader, _HEADER_ROWS), 1):
            if {"lat", "lon"} <= columns(values).keys():
                return delimiter, count, values
    return None


def columns_of(header: list[str]) -> dict[str, int]:
    words = [
        re.sub(r"[^a-z0-9]", "", anyascii(cell[:60]).lower()) for cell in header[:_MOST_COLUMNS]
    ]
    found: dict[str, int] = {}
    for role, patterns in _COLUMNS.items():
        for pattern, (index, word) in itertools.product(patterns, enumerate(words)):
            if re.fullmatch(pattern, word):
                found.setdefault(role, index)
    return found


def _degrees(cells: dict[str, str], role: str, number: int) -> float:
    given = cells.get(role, "")
    if (value := degrees(given, role)) is None:
        what = "latitude" if role == "lat" else "longitude"
        raise BadInput(f"Line {number}: {label(given)!r} is not a {what} in decimal degrees.")
    return value


def degrees(given: str, role: str) -> float | None:
    """A cell of the "lat" or "lon" column. None unless it is in decimal degrees."""
    match = _DEGREES_CELL.fullmatch(given[:60].upper().replace("−", "-").lstrip("'"))
    side = match[1] + match[3] if match else ""
    if not match or side not in (("", "N", "S") if role == "lat" else ("", "E", "W")):
        return None
    value = float(match[2].replace(",", "."))
    return -abs(value) if side in ("S", "W") else value


def _add_waypoints(rows: list[_Row], table: _Table, route: RouteFile) -> None:
    route.count(SHAPES, len(rows))
    units = distances.units_in_a_mile(table.heading, route) if table.heading else None
    for row in rows:
        mile = None
        if units and row.distance:
            if (distance := distances.number(row.distance, table.decimal_mark)) is None:
                raise BadInput(
                    f"Line {row.number}: {label(row.distance)!r} is not a number, "
                    f"in the column {label(table.heading)!r}."
                )
            mile = distance / units
        route.add(row.name, [shapely.Point(row.lon, row.lat)], f"line {row.number}", mile=mile)


def _positions(rows: list[_Row]) -> Positions:
    return np.fromiter((v for row in rows for v in (row.lon, row.lat)), float).reshape(-1, 2)


def _is_track(rows: list[_Row]) -> bool:
    """Rows that each have their own name are places, unless they are only paces apart."""
    if len(rows) < 2:
        return False
    named = len({row.name for row in rows}) * 2 > len(rows) + 1
    return bool(np.median(step_miles(_positions(rows))) <= (0.03 if named else 2))


def _runs(rows: list[_Row], route: RouteFile) -> list[Positions]:
    """A track is split where its segment changes, and where it jumps."""
    positions = _positions(rows)
    kept = route.on_track(positions, lambda index: f"line {rows[index].number}")
    changes = [rows[a].segment != rows[b].segment for a, b in itertools.pairwise(kept)]
    breaks = np.flatnonzero((step_miles(positions[kept]) > GAP_MILES) | np.array(changes, bool))
    route.count(SHAPES, len(breaks) + 1)
    runs = np.split(kept, breaks + 1)
    alone = [rows[run[0]].number for run in runs if len(run) == 1]
    route.skip("joined to no other", alone, "line {}".format)
    return [positions[run] for run in runs]
