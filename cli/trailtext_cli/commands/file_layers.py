"""A file as a layer to draw, in one of our own styles or else in a plain one."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
import typer

from trailtext.errors import BadInput
from trailtext.hazards import PLANNED_BURN, WILDFIRE
from trailtext.locales import ENGLISH, say
from trailtext.records.layer import Layer
from trailtext.sources.base import Source
from trailtext.sources.registry import BUILT_IN
from trailtext.style import Style, StyleLayer
from trailtext_workers import frames
from trailtext_workers.feeds.geojson import epoch_times, numbers, repair
from trailtext_workers.feeds.wfigs import fire_name
from trailtext_workers.render.scene.expressions import matches
from trailtext_workers.render.scene.features import Features
from trailtext_workers.render.scene.model import SceneLayer
from trailtext_workers.routefiles import geoparquet, reader
from trailtext_workers.routefiles.feature import Feature, label
from trailtext_workers.routefiles.geojson import name_in

_COLOURS = ("#0b2f6b", "#00695c", "#8c510a", "#1f78d1", "#333333")
"""Well away from the red of a wildfire and the purple of a planned burn."""
_MULTIPLES: dict[str, Any] = {
    "Polygon": shapely.MultiPolygon,
    "LineString": shapely.MultiLineString,
    "Point": shapely.MultiPoint,
}


def file_layer(path: Path, order: int) -> SceneLayer:
    frame = _with_fire_columns(_frame(path))
    if "name" not in frame:
        frame["name"] = [name_in(row) for row in _records(frame)]
    frame = frame.set_geometry([repair(shapely.force_2d(shape)) for shape in frame.geometry])
    data = frames.encode(frame.set_crs(frames.CRS, allow_override=True))
    source = _source(path, Features(data))
    name = label(path.stem.replace("_", " "))
    record = Layer(
        id=f"file-{order}",
        source="file",
        order=order,
        task_id="",
        status="queued",
        role=source.role if source else "context",
        title=source.title if source else {"en": name},
        credit=_credit(source, frame),
        style=source.style if source else _plain_style(name, _COLOURS[order % len(_COLOURS)]),
        feature_count=len(frame),
    )
    return SceneLayer(record, data)


def _frame(path: Path) -> gpd.GeoDataFrame:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    if not data.startswith(geoparquet.MARK):
        route = reader.read(data, path.name, limited=False)
        for note in route.notes:
            typer.echo(note, err=True)
        return _tabled(route.features)
    try:
        return geoparquet.read(data)
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}") from None


def _tabled(features: list[Feature]) -> gpd.GeoDataFrame:
    """A row for each kind of shape in each feature."""
    rows, shapes = [], []
    for feature in features:
        for kind, multiple in _MULTIPLES.items():
            if pieces := feature.pieces(kind):
                rows.append(feature.properties | {"name": feature.name or None})
                shapes.append(pieces[0] if len(pieces) == 1 else multiple(pieces))
    table = pd.DataFrame(rows).drop(columns="geometry", errors="ignore")
    # A Parquet column has one type, and a GeoJSON property may have any.
    for column in table.columns[table.dtypes == np.dtype(object)]:
        if pd.api.types.infer_dtype(table[column]) != "boolean":
            table[column] = table[column].map(str, na_action="ignore")
    return gpd.GeoDataFrame(table, geometry=shapes, crs=frames.CRS)


def _records(frame: gpd.GeoDataFrame) -> Iterator[dict[str, Any]]:
    for row in frame.itertuples(index=False, name=None):
        yield {str(k): v for k, v in zip(frame.columns, row, strict=True) if isinstance(v, str)}


def _with_fire_columns(frame: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Raw WFIGS records get the columns that the wildfire style reads."""

    def field(*names: str) -> "pd.Series[Any]":
        spellings = (prefix + name for name in names for prefix in ("attr_", "irwin_", "poly_", ""))
        found = next((column for column in spellings if column in frame), None)
        return frame[found] if found else pd.Series(None, index=frame.index, dtype=object)

    if field("IncidentName").isna().all():
        return frame
    kinds = np.where(field("IncidentTypeCategory") == "RX", PLANNED_BURN.name, WILDFIRE.name)
    sizes = [numbers(field("IncidentSize", "DailyAcres")), numbers(field("Acres_AutoCalc"))]
    times = field("PolygonDateTime", "ModifiedOnDateTime_dt")
    written = pd.to_datetime(times.astype(str), utc=True, errors="coerce", format="ISO8601")
    columns = {
        "name": field("IncidentName").map(fire_name),
        "kind": kinds,
        "acres": pd.concat(sizes, axis=1).max(axis=1),
        "contained": numbers(field("PercentContained")),
        "observed_at": epoch_times(times) if numbers(times).notna().any() else written,
    }
    return gpd.GeoDataFrame(columns, geometry=frame.geometry)


def _source(path: Path, features: Features) -> type[Source] | None:
    """The source whose style would draw every row, given some sign that the rows are its own.

    The sign is a layer's ID as the file's name, or a value that one of its filters asks for.
    """
    shapes = features.shapes
    is_marker = np.isfinite(features.numbers("mile"))[shapes.rows]
    fits = []
    for source in BUILT_IN:
        drawn = np.zeros(len(shapes), dtype=bool)
        is_known = is_named = bool(re.fullmatch(rf"{source.name}-\d+", path.stem))
        for style in source.style:
            if style.type != "raster" and "text-field" not in style.layout:
                rows = matches(style.filter, features, shapes)
                drawn |= rows
                is_known |= _asks_for_a_value(style.filter) and bool(rows.any())
        if is_known and drawn.any() and (drawn | (is_marker & (source.role == "trail"))).all():
            fits.append((is_named, source))
    return max(fits, key=lambda fit: fit[0])[1] if fits else None


def _asks_for_a_value(expression: object) -> bool:
    """Any file passes a negation, and anything may have any name."""
    match expression:
        case ["all", *parts]:
            return any(map(_asks_for_a_value, parts))
        case ["==" | "<" | "<=" | ">" | ">=" | "in", ["get", column], _]:
            return bool(column != "name")
    return False


def _credit(source: type[Source] | None, frame: gpd.GeoDataFrame) -> str:
    """A file may be years old, so its date is given in full."""
    times = frame.get("observed_at")
    newest = times.max() if times is not None and times.dtype.kind == "M" else None
    date = f"{newest:%Y-%m-%d}" if isinstance(newest, pd.Timestamp) else ""
    dated = date and say("map.credit.observed", ENGLISH, date=date)
    return ", ".join(filter(None, [source.credit if source else "", dated]))


def _plain_style(name: str, colour: str) -> Style:
    def only(kind: str) -> list[Any]:
        return ["==", ["geometry-type"], kind]

    key = {"legend": {"en": name}}
    dot = {"circle-radius": 7, "circle-stroke-color": "#ffffff", "circle-stroke-width": 2}
    parts: list[tuple[Any, str, dict[str, Any], dict[str, Any]]] = [
        ("fill", "Polygon", {"fill-color": colour, "fill-opacity": 0.3}, key),
        ("line", "Polygon", {"line-color": colour, "line-width": 2.5}, key),
        ("line", "LineString", {"line-color": "#ffffff", "line-width": 9}, {}),
        ("line", "LineString", {"line-color": colour, "line-width": 5}, key),
        ("circle", "Point", dot | {"circle-color": colour}, key),
    ]
    names = StyleLayer(
        id="names",
        type="symbol",
        layout={"text-field": ["get", "name"], "text-size": 24},
        paint={"text-color": colour},
        metadata={"labels": 12},
    )
    return [
        *(
            StyleLayer(
                id=f"part-{i}", type=type_, filter=only(kind), paint=paint, metadata=metadata
            )
            for i, (type_, kind, paint, metadata) in enumerate(parts)
        ),
        names,
    ]
