"""One layer of an ArcGIS feature service, with the real one's paging and errors."""

import operator
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson

from trailtext_cli.sample.server import Request, Response

Feature = dict[str, Any]

_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LITERAL = r"'(?:[^']|'')*'|-?\d+(?:\.\d+)?"
_CONDITION = re.compile(
    rf"(?P<field>\w+)\s*(?:(?P<sign><>|<=|>=|=|<|>)\s*(?P<value>{_LITERAL})"
    r"|\sIN\s*\((?P<choices>.+)\)|\sIS\s+(?P<negated>NOT\s+)?NULL)",
    re.IGNORECASE,
)


class _Invalid(Exception):
    pass


def arcgis_error(code: int, detail: str) -> Response:
    """ArcGIS reports errors inside HTTP 200."""
    return Response.json({"error": {"code": code, "message": "", "details": [detail]}})


def feature(kind: str, coordinates: object, properties: Mapping[str, object]) -> Feature:
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": dict(properties)}


class ArcGISLayer:
    """Answers a layer's URL with its description, and `/query` under it with GeoJSON features.

    `fields` names fields that exist even when no feature has them. A layer with neither features
    nor fields accepts any name. `where` takes comparisons, IN and IS NULL, joined by AND.
    """

    def __init__(
        self,
        features: Iterable[Feature] = (),
        *,
        fields: Iterable[str] = (),
        page_size: int = 2000,
        id_field: str = "OBJECTID",
    ) -> None:
        self.page_size = page_size
        self.id_field = id_field
        self.edited_ms = int(time.time() * 1000)
        self.features: list[Feature] = []
        for number, item in enumerate(features, 1):
            properties = {id_field: number, **item["properties"]}
            self.features.append({**item, "id": properties[id_field], "properties": properties})
        names = [*fields, *(name for item in self.features for name in item["properties"])]
        self.fields = {name.lower(): name for name in [id_field, *names]} if names else {}

    def __call__(self, request: Request) -> Response:
        parameters = request.query | request.form
        if parameters.get("f") not in ("json", "pjson", "geojson"):
            return Response(b"<html><body>Services Directory</body></html>", 200, "text/html")
        if not request.path.rstrip("/").endswith("/query"):
            return Response.json(self._description())
        try:
            return Response.json(self._query(parameters))
        except _Invalid as error:
            return arcgis_error(400, f"'{error}' parameter is invalid")
        except (ValueError, TypeError, KeyError):
            return arcgis_error(400, "Unable to perform query. Please check your parameters.")

    def _description(self) -> dict[str, object]:
        return {
            "type": "Feature Layer",
            "objectIdField": self.id_field,
            "maxRecordCount": self.page_size,
            "fields": [{"name": name} for name in self.fields.values()],
            "editingInfo": {"lastEditDate": self.edited_ms, "dataLastEditDate": self.edited_ms},
            "advancedQueryCapabilities": {"supportsPagination": True, "supportsOrderBy": True},
        }

    def _query(self, parameters: Mapping[str, str]) -> dict[str, object]:
        rows = self._select(parameters)
        geojson = parameters["f"] == "geojson"
        if parameters.get("returnCountOnly") == "true":
            count: dict[str, object] = {"count": len(rows)}
            return {"type": "FeatureCollection", "properties": count} if geojson else count
        if not geojson:
            raise _Invalid("f")  # Esri's own geometry format is not served
        for term in reversed(_split(parameters.get("orderByFields", ""))):
            name, _, direction = term.partition(" ")
            rows.sort(key=_sort_key(self._field(name)), reverse=direction.upper() == "DESC")
        start = int(parameters.get("resultOffset") or 0)
        end = start + min(int(parameters.get("resultRecordCount") or 1e9), self.page_size)
        page = rows[start:end]
        if (wanted := _split(parameters.get("outFields", ""))) != ["*"]:
            names = [self._field(name) for name in wanted]
            page = [{**r, "properties": {n: r["properties"].get(n) for n in names}} for r in page]
        if parameters.get("returnGeometry") == "false":
            page = [{**row, "geometry": None} for row in page]
        more = {"properties": {"exceededTransferLimit": True}} if end < len(rows) else {}
        return {"type": "FeatureCollection", **more, "features": page}

    def _select(self, parameters: Mapping[str, str]) -> list[Feature]:
        where, envelope = parameters.get("where", "").strip(), parameters.get("geometry")
        if not where and not envelope:
            raise _Invalid("where")
        terms = re.split(r"\s+AND\s+", where or "1=1", flags=re.IGNORECASE)
        tests = [self._condition(term.strip()) for term in terms]
        rows = [row for row in self.features if all(test(row["properties"]) for test in tests)]
        if not envelope:
            return rows
        if envelope.startswith("{"):
            sides = orjson.loads(envelope)
            box = [float(sides[side]) for side in ("xmin", "ymin", "xmax", "ymax")]
        else:
            box = [float(side) for side in envelope.split(",")]
        return [row for row in rows if _meets(row["geometry"], *box)]

    def _condition(self, term: str) -> Callable[[Mapping[str, object]], bool]:
        if term.startswith("(") and term.endswith(")"):
            term = term[1:-1].strip()
        if term.replace(" ", "") == "1=1":
            return lambda row: True
        if not (match := _CONDITION.fullmatch(term)):
            raise _Invalid("where")
        name = self._field(match["field"])
        if match["sign"]:
            compare, value = _COMPARE[match["sign"]], _literal(match["value"])
            return lambda row: row.get(name) is not None and compare(row[name], value)
        if match["choices"]:
            choices = [_literal(text) for text in re.findall(_LITERAL, match["choices"])]
            return lambda row: row.get(name) in choices
        return lambda row: (row.get(name) is None) != bool(match["negated"])

    def _field(self, name: str) -> str:
        if self.fields and name.lower() not in self.fields:
            raise _Invalid(f"Invalid field: {name}")
        return self.fields.get(name.lower(), name)


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def _literal(text: str) -> str | float:
    return text[1:-1].replace("''", "'") if text.startswith("'") else float(text)


def _sort_key(name: str) -> Callable[[Feature], tuple[bool, Any]]:
    return lambda row: (row["properties"].get(name) is not None, row["properties"].get(name))


def _positions(coordinates: Any) -> Iterator[Sequence[float]]:
    if coordinates and isinstance(coordinates[0], int | float):
        yield coordinates
    else:
        for part in coordinates:
            yield from _positions(part)


def _meets(geometry: Feature | None, west: float, south: float, east: float, north: float) -> bool:
    """Whether the geometry's bounding box meets the envelope."""
    positions = list(_positions(geometry["coordinates"])) if geometry else []
    if not positions:
        return False
    lons, lats = [p[0] for p in positions], [p[1] for p in positions]
    return min(lons) <= east and max(lons) >= west and min(lats) <= north and max(lats) >= south
