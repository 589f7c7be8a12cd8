"""Smoke plumes that analysts draw from satellite pictures."""

from typing import ClassVar

from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend, where

# Plumes lie one upon another and may be drawn over fires, so each is only a faint tint.
_DENSITIES = (
    ("Light", 0.06, {"line-width": 3, "line-dasharray": [1, 2]}, "Light smoke", "Humo ligero"),
    ("Medium", 0.08, {"line-width": 3, "line-dasharray": [4, 2]}, "Medium smoke", "Humo medio"),
    ("Heavy", 0.1, {"line-width": 4}, "Heavy smoke", "Humo denso"),
)


class Smoke(AreaSource):
    """Fetch smoke plumes near a location, and put them on the stack. The receipt gives the
    density overhead. It shows smoke at any height: for what people breathe, call get_air_quality.
    """

    tool = "retrieve_smoke_layer"
    name = "smoke"
    role = "context"
    title: ClassVar[Words] = {"en": "Smoke", "es": "Humo"}
    credit = "NOAA HMS"
    style: ClassVar[Style] = [
        layer
        for density, opacity, line, en, es in _DENSITIES
        for layer in (
            StyleLayer(
                id=f"smoke-{density.lower()}",
                type="fill",
                filter=where("density", density),
                paint={"fill-color": "#b4b4b4", "fill-opacity": opacity},
                metadata=legend(en, es),
            ),
            StyleLayer(
                id=f"smoke-{density.lower()}-edge",
                type="line",
                filter=where("density", density),
                paint={"line-color": "#999999", **line},
                metadata=legend(en, es),
            ),
        )
    ]
