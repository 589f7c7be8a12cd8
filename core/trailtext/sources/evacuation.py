"""Evacuation orders and warnings."""

from typing import ClassVar

from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend, where

PINK = "#ff2fb3"
AMBER = "#f0a500"
_ORDER = legend("Evacuation order", "Orden de evacuación")
_WARNING = legend("Evacuation warning", "Aviso de evacuación")


class Evacuations(AreaSource):
    """Fetch evacuation orders and warnings near a location in California, Oregon or British
    Columbia, and put them on the stack. None listed is never an all-clear.
    """

    tool = "retrieve_evacuation_layer"
    name = "evacuations"
    role = "hazard"
    title: ClassVar[Words] = {"en": "Evacuations", "es": "Evacuaciones"}
    credit = "Cal OES, Oregon OEM, Province of BC"
    style: ClassVar[Style] = [
        StyleLayer(
            id="notice-edge",
            type="line",
            filter=where("level", "other"),
            paint={"line-color": AMBER, "line-width": 3, "line-dasharray": [1, 2]},
            metadata=legend("Other evacuation notice", "Otro aviso de evacuación"),
        ),
        StyleLayer(
            id="warning-area",
            type="fill",
            filter=where("level", "warning"),
            paint={"fill-color": AMBER, "fill-pattern": "dots"},
            metadata=_WARNING,
        ),
        StyleLayer(
            id="warning-edge",
            type="line",
            filter=where("level", "warning"),
            paint={"line-color": AMBER, "line-width": 3, "line-dasharray": [3, 1.5]},
            metadata=_WARNING,
        ),
        StyleLayer(
            id="order-area",
            type="fill",
            filter=where("level", "order"),
            paint={"fill-color": PINK, "fill-pattern": "crosshatch", "fill-opacity": 0.7},
            metadata=_ORDER,
        ),
        StyleLayer(
            id="order-edge",
            type="line",
            filter=where("level", "order"),
            paint={"line-color": PINK, "line-width": 4},
            metadata=_ORDER,
        ),
        StyleLayer(
            id="small-zone",
            type="symbol",
            layout={"icon-image": "square"},
            paint={"icon-color": PINK},
            metadata=legend("Evacuation zone, not to scale", "Zona de evacuación, sin escala"),
        ),
    ]
