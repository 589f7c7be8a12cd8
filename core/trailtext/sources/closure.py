"""Closed areas, trails, roads and sites."""

from typing import ClassVar

from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend, where

BLACK = "#111111"
_AREA = legend("Closed area", "Zona cerrada")
_ROUTE = legend("Closed trail or road", "Sendero o camino cerrado")


class Closures(AreaSource):
    """Fetch closures near a location, and put them on the stack: Forest Service fire closures in
    Oregon and Washington, and any that this service's operator has entered. None listed does not
    mean open.
    """

    tool = "retrieve_closure_layer"
    name = "closures"
    role = "hazard"
    title: ClassVar[Words] = {"en": "Closures", "es": "Cierres"}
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
            id="closed-area-edge",
            type="line",
            filter=where("extent", "area"),
            paint={"line-color": BLACK, "line-width": 3},
            metadata=_AREA,
        ),
        # Wider than a trail, so that it shows whichever of the two is drawn on top.
        StyleLayer(
            id="closed-route-casing",
            type="line",
            filter=where("extent", "route"),
            paint={"line-color": BLACK, "line-width": 13},
            metadata=_ROUTE,
        ),
        StyleLayer(
            id="closed-route",
            type="line",
            filter=where("extent", "route"),
            paint={"line-color": "#ffd400", "line-width": 5, "line-dasharray": [1.5, 1.5]},
            metadata=_ROUTE,
        ),
        StyleLayer(
            id="closed-site",
            type="symbol",
            filter=where("extent", "site"),
            layout={"icon-image": "cross"},
            paint={"icon-color": BLACK},
            metadata=legend("Closed site", "Sitio cerrado"),
        ),
    ]
