"""A CSV with coordinates, as GeoJSON points."""

import csv
import io
import itertools
import re
from functools import partial

from trailtext.errors import Unavailable
from trailtext.sources.added.listing import Fields
from trailtext.types import Json
from trailtext_workers.routefiles.spreadsheet import columns_of, degrees, find_header

_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")


def features(text: str, fields: Fields, origin: str) -> list[Json]:
    """A row whose position cannot be read has no geometry, and is counted as that."""
    coordinates = partial(_coordinates, fields)
    if (found := find_header(text, coordinates)) is None:
        raise Unavailable(
            f"{origin} is neither GeoJSON nor a CSV with a latitude and a longitude column. "
            "If they have other names, set fields.lat and fields.lon."
        )
    delimiter, skipped, header = found
    columns = coordinates(header) | _named(header, {name: name for name in fields.named}, "field:")
    if absent := [name for name in fields.named if f"field:{name}" not in columns]:
        raise Unavailable(f"{origin} no longer has the columns {', '.join(absent)}.")
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [row for row in itertools.islice(reader, skipped, None) if "".join(row).strip()]
    except csv.Error as error:
        # An unclosed quote would otherwise swallow every row after it.
        raise Unavailable(f"{origin} is broken at line {reader.line_num}: {error}.") from None
    return [_feature(row, columns, len(header), fields, delimiter) for row in rows]


def _coordinates(fields: Fields, header: list[str]) -> dict[str, int]:
    given = {role: name for role, name in (("lat", fields.lat), ("lon", fields.lon)) if name}
    usual = {role: index for role, index in columns_of(header).items() if role not in given}
    return usual | _named(header, given)


def _named(header: list[str], names: dict[str, str], prefix: str = "") -> dict[str, int]:
    """Headings match whatever their case and spacing."""
    plain = [cell.casefold().split() for cell in header]
    wanted = {key: name.casefold().split() for key, name in names.items()}
    return {prefix + key: plain.index(words) for key, words in wanted.items() if words in plain}


def _feature(
    row: list[str], columns: dict[str, int], width: int, fields: Fields, delimiter: str
) -> Json:
    cells = {key: row[index].strip() for key, index in columns.items() if index < len(row)}
    position = [degrees(cells.get(role, ""), role) for role in ("lon", "lat")]
    # Cells past the header mean that a bare comma has shifted the columns.
    is_placed = None not in position and not "".join(row[width:]).strip()
    properties: Json = {name: cells.get(f"field:{name}") or None for name in fields.named}
    for name in fields.keep:
        cell = properties[name] or ""
        if _NUMBER.fullmatch(cell):
            properties[name] = float(cell.replace(",", "." if delimiter == ";" else ""))
    geometry = {"type": "Point", "coordinates": position} if is_placed else None
    return {"geometry": geometry, "properties": properties}
