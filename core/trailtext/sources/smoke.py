"""Smoke plumes that analysts draw from satellite pictures."""

from typing import ClassVar

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from, where

# Plumes lie one upon another and may be drawn over fires, so each is only a faint tint.
_DENSITIES = (
    ("Light", 0.06, {"line-width": 3, "line-dasharray": [1, 2]}),
    ("Medium", 0.1, {"line-width": 3, "line-dasharray": [4, 2]}),
    ("Heavy", 0.15, {"line-width": 4}),
)


class Smoke(AreaSource):
    """Fetch smoke plumes near a location, and put them on the stack. The receipt gives the
    density overhead. It shows smoke at any height: for what people breathe, call get_air_quality.
    """

    tool = "retrieve_smoke_layer"
    name = "smoke"
    role = "context"
    title: ClassVar[Words] = words("layer.smoke")
    credit = "NOAA HMS"
    style: ClassVar[Style] = [
        layer
        for density, opacity, line in _DENSITIES
        for layer in (
            StyleLayer(
                id=f"smoke-{density.lower()}",
                type="fill",
                filter=where("density", density),
                paint={"fill-color": "#8c8c8c", "fill-opacity": opacity},
                metadata=legend_from(f"legend.{density.lower()}_smoke") | {"details": []},
            ),
            StyleLayer(
                id=f"smoke-{density.lower()}-edge",
                type="line",
                filter=where("density", density),
                paint={"line-color": "#77787b", **line},
                metadata=legend_from(f"legend.{density.lower()}_smoke"),
            ),
        )
    ]
