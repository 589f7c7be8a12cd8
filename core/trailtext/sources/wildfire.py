"""Wildfires and planned burns."""

from typing import Any, ClassVar

from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend, where

RED = "#d7191c"
DARK_RED = "#8c0a10"
PURPLE = "#7b3294"
_WILDFIRE = where("kind", "wildfire")
_BURN = where("kind", "planned_burn")
_POINT = ["==", ["geometry-type"], "Point"]
_LARGE = [">=", ["get", "acres"], 300]


def _triangles(name: str, rows: list[Any], size: float) -> StyleLayer:
    return StyleLayer(
        id=name,
        type="symbol",
        filter=["all", _WILDFIRE, _POINT, rows],
        layout={"icon-image": "triangle", "icon-size": size},
        paint={"icon-color": RED},
        metadata=legend("Fire, not to scale", "Incendio, no a escala"),
    )


def _names(name: str, rows: list[Any], first: list[Any], most: int, color: str) -> StyleLayer:
    return StyleLayer(
        id=name,
        type="symbol",
        filter=rows,
        layout={"text-field": ["get", "name"], "text-size": 30, "symbol-sort-key": first},
        paint={"text-color": color},
        metadata={"labels": most, "acres": "acres"},
    )


class Wildfires(AreaSource):
    """Fetch current wildfires and planned burns near a location, and put them on the stack.

    The receipt only counts them: call measure_proximity for names and distances.
    """

    tool = "retrieve_wildfire_layer"
    name = "wildfires"
    role = "hazard"
    title: ClassVar[Words] = {"en": "Fires", "es": "Incendios"}
    credit = "NIFC WFIGS"
    style: ClassVar[Style] = [
        StyleLayer(
            id="fire-area",
            type="fill",
            filter=_WILDFIRE,
            paint={"fill-color": RED, "fill-opacity": 0.55},
            metadata=legend("Wildfire", "Incendio"),
        ),
        StyleLayer(
            id="fire-edge",
            type="line",
            filter=_WILDFIRE,
            paint={"line-color": "#a50f15", "line-width": 2.5},
            metadata=legend("Wildfire", "Incendio"),
        ),
        StyleLayer(
            id="burn-area",
            type="fill",
            filter=_BURN,
            paint={"fill-color": PURPLE, "fill-pattern": "hatch"},
            metadata=legend("Planned burn", "Quema planeada"),
        ),
        StyleLayer(
            id="burn-edge",
            type="line",
            filter=_BURN,
            paint={"line-color": PURPLE, "line-width": 2.5},
            metadata=legend("Planned burn", "Quema planeada"),
        ),
        StyleLayer(
            id="burn-point",
            type="symbol",
            filter=["all", _BURN, _POINT],
            layout={"icon-image": "diamond"},
            paint={"icon-color": PURPLE},
            metadata={
                **legend("Planned burn, not to scale", "Quema planeada, no a escala"),
                "minor": True,
            },
        ),
        _triangles("small-fire-point", ["!", _LARGE], 0.8),
        _triangles("fire-point", _LARGE, 1.05),
        _names("nearest-fires", _WILDFIRE, ["get", "distance_miles"], 4, DARK_RED),
        _names("largest-fires", _WILDFIRE, ["-", ["get", "acres"]], 3, DARK_RED),
        _names("nearest-burns", _BURN, ["get", "distance_miles"], 2, PURPLE),
    ]
