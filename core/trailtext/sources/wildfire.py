"""Wildfires and planned burns."""

from typing import Any, ClassVar

from trailtext.hazards import PLANNED_BURN, WILDFIRE
from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from, where

RED = "#d7191c"
DARK_RED = "#8c0a10"
GREY = "#6b6460"
PURPLE = "#7b3294"
_WILDFIRE = where("kind", WILDFIRE.name)
_CONTAINED = ["all", _WILDFIRE, [">=", ["get", "contained"], 100]]
_ACTIVE = ["all", _WILDFIRE, ["!", [">=", ["get", "contained"], 100]]]
_BURN = where("kind", PLANNED_BURN.name)
_ESTIMATED = ["all", _ACTIVE, where("outline", "estimated")]
_MAPPED = ["all", _ACTIVE, ["!", where("outline", "estimated")]]
_POINT = ["==", ["geometry-type"], "Point"]
_RECEDING = legend_from("legend.contained_fire") | {"minor": True}
_LARGE = [">=", ["get", "acres"], 300]


def _triangles(name: str, rows: list[Any], size: float) -> StyleLayer:
    return StyleLayer(
        id=name,
        type="symbol",
        filter=["all", _ACTIVE, _POINT, rows],
        layout={"icon-image": "triangle", "icon-size": size},
        paint={"icon-color": RED},
        metadata=legend_from("legend.fire_point"),
    )


def _names(name: str, rows: list[Any], first: list[Any], most: int, color: str) -> StyleLayer:
    containment = {} if rows is _BURN else {"contained": "contained"}
    return StyleLayer(
        id=name,
        type="symbol",
        filter=rows,
        layout={"text-field": ["get", "name"], "text-size": 30, "symbol-sort-key": first},
        paint={"text-color": color},
        metadata={"labels": most, "acres": "acres", "observed": "observed_at"} | containment,
    )


class Wildfires(AreaSource):
    """Fetch current wildfires and planned burns near a location, and put them on the stack.

    The receipt only counts them: call measure_proximity for names and distances.
    """

    tool = "retrieve_wildfire_layer"
    name = "wildfires"
    role = "hazard"
    title: ClassVar[Words] = words("layer.fires")
    credit = "NIFC WFIGS"
    style: ClassVar[Style] = [
        StyleLayer(
            id="contained-area",
            type="fill",
            filter=_CONTAINED,
            paint={"fill-color": GREY, "fill-opacity": 0.25},
            metadata=_RECEDING,
        ),
        StyleLayer(
            id="contained-edge",
            type="line",
            filter=_CONTAINED,
            paint={"line-color": GREY, "line-width": 2},
            metadata=_RECEDING,
        ),
        StyleLayer(
            id="contained-point",
            type="symbol",
            filter=["all", _CONTAINED, _POINT],
            layout={"icon-image": "triangle", "icon-size": 0.7},
            paint={"icon-color": GREY},
            metadata=_RECEDING,
        ),
        StyleLayer(
            id="fire-area",
            type="fill",
            filter=_MAPPED,
            paint={"fill-color": RED, "fill-opacity": 0.55},
            metadata=legend_from("legend.wildfire"),
        ),
        StyleLayer(
            id="fire-edge",
            type="line",
            filter=_MAPPED,
            paint={"line-color": "#a50f15", "line-width": 2.5},
            metadata=legend_from("legend.wildfire") | {"threat": True},
        ),
        StyleLayer(
            id="estimate-area",
            type="fill",
            filter=_ESTIMATED,
            paint={"fill-color": RED, "fill-opacity": 0.35},
            metadata=legend_from("legend.fire_estimate"),
        ),
        StyleLayer(
            id="estimate-edge",
            type="line",
            filter=_ESTIMATED,
            paint={"line-color": "#a50f15", "line-width": 2.5, "line-dasharray": [3, 2]},
            metadata=legend_from("legend.fire_estimate") | {"threat": True},
        ),
        StyleLayer(
            id="burn-area",
            type="fill",
            filter=_BURN,
            paint={"fill-color": PURPLE, "fill-pattern": "hatch"},
            metadata=legend_from("legend.planned_burn"),
        ),
        StyleLayer(
            id="burn-edge",
            type="line",
            filter=_BURN,
            paint={"line-color": PURPLE, "line-width": 2.5},
            metadata=legend_from("legend.planned_burn"),
        ),
        StyleLayer(
            id="burn-point",
            type="symbol",
            filter=["all", _BURN, _POINT],
            layout={"icon-image": "diamond"},
            paint={"icon-color": PURPLE},
            metadata={
                **legend_from("legend.planned_burn_point"),
                "minor": True,
            },
        ),
        _triangles("small-fire-point", ["!", _LARGE], 0.8),
        _triangles("fire-point", _LARGE, 1.05),
        _names("nearest-fires", _ACTIVE, ["get", "distance_miles"], 3, DARK_RED),
        _names("largest-fires", _ACTIVE, ["-", ["get", "acres"]], 3, DARK_RED),
        _names("contained-fires", _CONTAINED, ["get", "distance_miles"], 1, GREY),
        _names("nearest-burns", _BURN, ["get", "distance_miles"], 1, PURPLE),
    ]
