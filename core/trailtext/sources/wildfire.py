"""Wildfires and planned burns."""

from typing import ClassVar

from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend, where

RED = "#d7191c"
PURPLE = "#7b3294"
_WILDFIRE = where("kind", "wildfire")
_BURN = where("kind", "planned_burn")
_POINT = ["==", ["geometry-type"], "Point"]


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
            paint={"fill-color": RED, "fill-opacity": 0.45},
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
            metadata={**legend("Planned burn", "Quema planeada"), "minor": True},
        ),
        StyleLayer(
            id="fire-point",
            type="symbol",
            filter=["all", _WILDFIRE, _POINT],
            layout={"icon-image": "triangle"},
            paint={"icon-color": RED},
            metadata=legend("Small or unmapped fire", "Incendio pequeño o sin mapa"),
        ),
        StyleLayer(
            id="fire-name",
            type="symbol",
            layout={
                "text-field": ["get", "name"],
                "text-size": 28,
                "symbol-sort-key": ["get", "distance_miles"],
            },
            paint={"text-color": "#7f0000"},
        ),
    ]
