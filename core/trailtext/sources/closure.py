"""Closed areas, trails, roads and sites."""

from typing import Any, ClassVar

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from, where

BLACK = "#111111"
YELLOW = "#ffd400"
_AREA = legend_from("legend.closed_area")
_ROUTE = legend_from("legend.closed_trail_or_road")
_STRETCH = legend_from("legend.closed_stretch") | {"miles": ["_from_mile", "_to_mile"]}


def _barred(extent: str, width: int, metadata: dict[str, Any]) -> Style:
    """Black with white bars, like a barrier. Yellow is kept for a trail in a hazard's area."""
    paints = {
        "casing": {"line-color": BLACK, "line-width": width},
        "bars": {"line-color": "#ffffff", "line-width": width * 0.6, "line-dasharray": [0.4, 1.3]},
    }
    return [
        StyleLayer(
            id=f"closed-{extent}-{part}",
            type="line",
            filter=where("extent", extent),
            paint=paint,
            metadata=metadata,
        )
        for part, paint in paints.items()
    ]


class Closures(AreaSource):
    """Fetch closures near a location, and put them on the stack: Forest Service fire closures in
    Oregon and Washington, and any that this service's operator has entered. None listed does not
    mean open.
    """

    tool = "retrieve_closure_layer"
    name = "closures"
    role = "hazard"
    title: ClassVar[Words] = words("layer.closures")
    credit = "USFS"
    style: ClassVar[Style] = [
        StyleLayer(
            id="closed-area",
            type="fill",
            filter=where("extent", "area"),
            paint={"fill-color": BLACK, "fill-pattern": "hatch", "fill-opacity": 0.6},
            metadata=_AREA,
        ),
        StyleLayer(
            id="closed-area-casing",
            type="line",
            filter=where("extent", "area"),
            paint={"line-color": YELLOW, "line-width": 7},
            metadata=_AREA,
        ),
        StyleLayer(
            id="closed-area-edge",
            type="line",
            filter=where("extent", "area"),
            paint={"line-color": BLACK, "line-width": 3},
            metadata=_AREA,
        ),
        *_barred("route", 7, _ROUTE),
        *_barred("stretch", 15, _STRETCH),
        StyleLayer(
            id="closed-site",
            type="symbol",
            layout={"icon-image": "cross"},
            paint={"icon-color": BLACK},
            metadata=legend_from("legend.closure_point"),
        ),
    ]
