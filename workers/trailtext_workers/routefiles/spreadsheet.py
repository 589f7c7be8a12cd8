"""CSV of track points, waypoints or mile markers, as spreadsheets save it."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyproj
from anyascii import anyascii

from trailtext.errors import BadInput, TooLarge
from trailtext.types import METRES_PER_MILE
from trailtext_workers.routefiles.feature import (
    Feature,
    gathered,
    label,
    limit_shapes,
    line,
    point,
    positions,
)

MAX_ROWS = 500_000
GAP_MILES = 5
"""Rows further apart than this are never joined by a line."""

_HEADER_ROWS = 50
_DEGREES = r"(dd|deg|degrees|decimal|decimaldegrees|wgs84|n|e)?"
_COLUMNS = {
    "lat": (rf"(gps|position|decimal)?lat(itude?)?{_DEGREES}", "(point)?y"),
    "lon": (rf"(gps|position|decimal)?(lon|long|lng|longitude?){_DEGREES}", "(point)?x"),
    "mile": (r"(trail|nobo)?(miles?|mileage|millas?|mi|mp)(marker|post|nobo)?",),
    "km": (r"(trail)?(km|kilomet(er|re|ro)s?)(marker|post)?",),
    "name": ("name|title|label|nombre|waypoint|marker",),
    "track": ("(track|trail|route)(name|id|fid)?",),
    "segment": ("(track)?seg(ment)?(id)?",),
}
_DEGREES_CELL = re.compile(r"([NSEW]?) ?([-+]?\d*[.,]?\d+(?:E[-+]?\d+)?) ?°? ?([NSEW]?)")
_GEOD = pyproj.Geod(ellps="WGS84")


@dataclass(frozen=True)
class _Row:
    number: int
    position: tuple[float, float]
    cells: dict[str, str]


def read(text: str) -> list[Feature]:
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise TooLarge(f"The file has more than {MAX_ROWS:,} rows.")
    rows = list(_rows(text))
    positions([row.position for row in rows])
    mark = "," if any("," in row.cells["lat"] for row in rows) else "."
    if all(_distances(row, mark) for row in rows) or not _is_track(rows):
        limit_shapes(len(rows))
        return [feature for row in rows for feature in _waypoint(row, mark)]
    # A name on every row is the track's. A name on a few rows is a waypoint's.
    names = [row.cells.get("name", "") for row in rows]
    by = "name" if all(names) and len(set(names)) * 2 < len(names) else "track"
    tracks: dict[str, list[_Row]] = {}
    for row in rows:
        tracks.setdefault(row.cells.get("track") or row.cells.get(by, ""), []).append(row)
    marked = [r for r in rows if _distances(r, mark) or (r.cells.get("name") and not all(names))]
    return [
        *(f for name, run in tracks.items() for f in gathered(name, map(line, _runs(run)), {})),
        *(feature for row in marked for feature in _waypoint(row, mark)),
    ]


def _rows(text: str) -> Iterator[_Row]:
    delimiter, skipped, header = _header(text)
    columns = _columns(header)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for values in itertools.islice(reader, skipped, None):
            cells = {role: values[i].strip() for role, i in columns.items() if i < len(values)}
            # Blank rows, units, a repeated header and markers never surveyed have no position.
            is_placed = re.search(r"\d", cells.get("lat", "") + cells.get("lon", ""))
            if not is_placed or values[0].strip(" :").lower() in ("total", "totals"):
                continue
            number = reader.line_num
            if any(value.strip() for value in values[len(header) :]):
                raise BadInput(
                    f"Line {number} has more cells than the header. "
                    "With decimal commas, separate the cells with semicolons."
                )
            yield _Row(
                number, (_degrees(cells, "lon", number), _degrees(cells, "lat", number)), cells
            )
    except csv.Error as error:
        raise BadInput(f"The CSV is broken at line {reader.line_num}: {error}.") from None


def _header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter, how many rows to skip, and the first row that names both coordinates."""
    for delimiter in ",;\t|":
        start = io.StringIO(text[:100_000], newline=None)
        reader = csv.reader(start, delimiter=delimiter, skipinitialspace=True)
        for count, values in enumerate(itertools.islice(reader, _HEADER_ROWS), 1):
            if {"lat", "lon"} <= _columns(values).keys():
                return delimiter, count, values
    raise BadInput(
        "The file is not GPX, KML, KMZ or GeoJSON, nor a CSV with a header row that names "
        "a latitude and a longitude column."
    )


def _columns(header: list[str]) -> dict[str, int]:
    words = [re.sub(r"[^a-z0-9]", "", anyascii(cell[:60]).lower()) for cell in header[:500]]
    found: dict[str, int] = {}
    for role, patterns in _COLUMNS.items():
        for pattern, (index, word) in itertools.product(patterns, enumerate(words)):
            if re.fullmatch(pattern, word):
                found.setdefault(role, index)
    return found


def _degrees(cells: dict[str, str], role: str, number: int) -> float:
    given = cells.get(role, "")
    match = _DEGREES_CELL.fullmatch(given[:60].upper().replace("−", "-").lstrip("'"))
    side = match[1] + match[3] if match else ""
    if not match or side not in (("", "N", "S") if role == "lat" else ("", "E", "W")):
        what = "latitude" if role == "lat" else "longitude"
        raise BadInput(f"Line {number}: {label(given)!r} is not a {what} in decimal degrees.")
    value = float(match[2].replace(",", "."))
    return -abs(value) if side in ("S", "W") else value


def _distances(row: _Row, mark: str) -> dict[str, float]:
    """The coordinates' decimal mark settles whether "1,234" is over a thousand."""
    unit = "mile" if row.cells.get("mile") else "km"
    given = row.cells.get(unit, "")
    if not given:
        return {}
    digits = re.sub(r"[\s'’]", "", given[:60])
    group = "." if mark == "," else ","
    if re.fullmatch(rf"[1-9]\d?\d?([{group}]\d{{3}})+([{mark}]\d*)?", digits):
        digits = digits.replace(group, "")
    if not re.fullmatch(r"[-+]?\d*[.,]?\d+([eE][-+]?\d\d?)?", digits):
        raise BadInput(
            f"Line {row.number}: {label(given)!r} is not a number, in the {unit} column."
        )
    return {unit: float(digits.replace(",", "."))}


def _waypoint(row: _Row, mark: str) -> list[Feature]:
    return gathered(row.cells.get("name"), [point(row.position)], _distances(row, mark))


def _steps_miles(rows: list[_Row]) -> list[float]:
    lons, lats = zip(*(row.position for row in rows), strict=True)
    return [metres / METRES_PER_MILE for metres in _GEOD.line_lengths(lons, lats)]


def _is_track(rows: list[_Row]) -> bool:
    """Rows that each have their own name are places, unless they are only paces apart."""
    if len(rows) < 2:
        return False
    named = len({row.cells.get("name") for row in rows}) * 2 > len(rows) + 1
    return bool(np.median(_steps_miles(rows)) <= (0.03 if named else 2))


def _runs(rows: list[_Row]) -> Iterator[list[tuple[float, float]]]:
    run = [rows[0].position]
    for (before, row), step in zip(itertools.pairwise(rows), _steps_miles(rows), strict=False):
        if step > GAP_MILES or row.cells.get("segment") != before.cells.get("segment"):
            yield run
            run = []
        run.append(row.position)
    yield run
