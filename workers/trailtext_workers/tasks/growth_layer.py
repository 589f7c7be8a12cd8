"""One fire's perimeters as a layer: a band for the ground that each added, oldest faintest."""

from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext.locales import ENGLISH, say
from trailtext.locales.clock import clock, day
from trailtext.records.layer import Layer
from trailtext.records.map import MapRequest
from trailtext.style import Style, StyleLayer, where
from trailtext_workers import frames
from trailtext_workers.render.drawing.view import SIZE
from trailtext_workers.render.lettering.formats import area
from trailtext_workers.render.scene.model import SceneLayer

_OLDER = ["#fff2ad", "#ffcf4d", "#fa9a32", "#e2661f"]
"""From the oldest to the second newest. Each is darker, so the order shows without colour."""
_NEWEST, _EDGE = "#9e0018", "#7a3b12"
_MOST_STEPS = 12
_LEAST_GROWTH = 0.015
"""A perimeter that adds less than this share of the fire is not a step of its own."""


@dataclass(frozen=True)
class _Step:
    at: datetime
    acres: float
    added: shapely.Geometry


def growth_layer(
    fires: Layer, fire: gpd.GeoDataFrame, history: gpd.GeoDataFrame, request: MapRequest
) -> SceneLayer | None:
    """It takes the place of that fire's rows in `fires`. None if the dates give no two steps.

    `history` has the `observed_at`, `acres` and `geometry` of each perimeter, the current last.
    """
    steps = _steps(history)
    if len(steps) < 2:
        return None
    language, place = request.language, request.place or fires.place
    timezone = place.timezone if place else "UTC"
    days = [day(step.at, timezone, language, now=fires.checked_at) for step in steps]
    # Two perimeters of one day are told apart by their hours.
    dates = [
        date if days.count(date) == 1 else clock(step.at, timezone, language)
        for date, step in zip(days, steps, strict=True)
    ]
    classes = np.array_split(range(len(steps) - 1), min(len(_OLDER), len(steps) - 1))
    shades = [_OLDER[round(at)] for at in np.linspace(0, len(_OLDER) - 1, len(classes))]
    looks = [
        (shade, say("map.growth.by", language, date=dates[members[-1]]))
        for shade, members in zip(shades, classes, strict=True)
        for _ in members
    ] + [(_NEWEST, say("map.growth.newest", language, first=dates[-2], last=dates[-1]))]

    style: Style = []
    for number, (step, date, (color, legend)) in enumerate(zip(steps, dates, looks, strict=True)):
        title = say("map.growth.step", language, date=date, size=area(step.acres, request))
        style += _band(number, color, legend, title)
    style += _outline_and_names(fires.style)
    bands = gpd.GeoDataFrame(
        {"step": range(len(steps)), "observed_at": steps[-1].at},
        geometry=[step.added for step in steps],
        crs=frames.CRS,
    )
    bands.loc[len(steps) - 1, "note"] = say("map.growth.added", language, date=dates[-2])
    rows = pd.concat([fire[frames.public_columns(fire)], bands], ignore_index=True)
    data = frames.encode(rows)
    changes = {"style": style, "digest": frames.digest(data), "missing": [], "stale": False}
    changes |= {"radius_miles": None, "title": {ENGLISH: fire["name"].iloc[0]}}
    return SceneLayer(fires.model_copy(update=changes), data)


def _steps(history: gpd.GeoDataFrame) -> list[_Step]:
    """The perimeters that added most, cut to the current one, since a remapping may shrink it."""
    times = history["observed_at"]
    if history.empty or pd.isna(times.iloc[-1]):
        return []
    # A feed sometimes dates a perimeter by the fire's discovery. One out of order is left out.
    in_order = (times > times.cummax().ffill().shift()) | (times.notna().cumsum() == 1)
    earlier = history[in_order & (times < times.iloc[-1])]
    current = shapely.make_valid(history.geometry.iloc[-1], method="structure")
    # Each is widened by about a pixel, so that an edge that was only redrawn shows no growth.
    pixel = np.ptp(np.reshape(current.bounds, (2, 2)), axis=0).max() / SIZE
    shapes = shapely.simplify(earlier.geometry.to_numpy(), pixel / 2, preserve_topology=False)
    shapes = shapely.buffer(shapely.make_valid(shapes, method="structure"), pixel, quad_segs=1)
    burned = [shape.intersection(current) for shape in accumulate(shapes, shapely.union)]
    shares = [*(shape.area / current.area for shape in burned), 1]
    kept = list(range(len(shares)))
    while len(kept) > 2:
        # Dropping a step gives its growth to the next, whose date is later and so still true.
        gains = np.diff([shares[index] for index in kept])
        least = int(gains.argmin())
        if len(kept) <= _MOST_STEPS and gains[least] >= _LEAST_GROWTH:
            break
        del kept[min(least + 1, len(kept) - 2)]
    rows, burned = pd.concat([earlier, history.iloc[-1:]]).iloc[kept], [*burned, current]
    before = [shapely.Polygon(), *(burned[index] for index in kept)]
    return [
        _Step(at.to_pydatetime(warn=False), acres, shapely.difference(burned[index], old))
        for at, acres, index, old in zip(
            rows["observed_at"], rows["acres"], kept, before, strict=False
        )
    ]


def _band(number: int, color: str, legend: str, title: str) -> Style:
    metadata = {"legend": {ENGLISH: legend}, "step": title, "featured": True}
    rows = where("step", number)
    fill = {"fill-color": color, "fill-opacity": 0.85}
    line = {
        "line-color": _NEWEST if color == _NEWEST else _EDGE,
        "line-width": 1,
        "line-opacity": 0.5,
    }
    return [
        StyleLayer(id=f"step-{number}", type="fill", filter=rows, paint=fill, metadata=metadata),
        StyleLayer(
            id=f"step-{number}-edge", type="line", filter=rows, paint=line, metadata=metadata
        ),
    ]


def _outline_and_names(fire_style: Style) -> Style:
    edge = {"line-color": "#5c0008", "line-width": 2}
    return [
        StyleLayer(id="now", type="line", filter=["has", "id"], paint=edge),
        StyleLayer(
            id="newest-growth",
            type="symbol",
            filter=["has", "note"],
            layout={"text-field": ["get", "note"], "text-size": 28},
            paint={"text-color": _NEWEST},
        ),
        *(layer for layer in fire_style if "text-field" in layer.layout),
    ]
