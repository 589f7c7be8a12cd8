"""Closed areas, trails, roads and sites."""

from typing import ClassVar

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from, where

BLACK = "#111111"
YELLOW = "#ffd400"
_AREA = legend_from("legend.closed_area")


def _tape(extent: str, width: int) -> Style:
    """Black and yellow, like the tape across a trailhead."""
    paints = {
        "casing": {"line-color": BLACK, "line-width": width},
        "dashes": {"line-color": YELLOW, "line-width": width * 0.7, "line-dasharray": [0.8, 0.4]},
    }
    return [
        StyleLayer(
            id=f"closed-{extent}-{part}",
            type="line",
            filter=where("extent", extent),
            paint=paint,
            metadata=legend_from("legend.closed_trail_or_road"),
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
        *_tape("route", 7),
        # Wider than a trail, so that it shows whichever of the two is drawn on top.
        *_tape("stretch", 21),
        StyleLayer(
            id="closed-site",
            type="symbol",
            layout={"icon-image": "cross"},
            paint={"icon-color": BLACK},
            metadata=legend_from("legend.closure_point"),
        ),
    ]
