"""The density of any layer of points."""

from typing import ClassVar

from pydantic import Field

from trailtext.arguments import Location
from trailtext.locales import words
from trailtext.sources.base import Source
from trailtext.style import Style, StyleLayer, Words, legend_from, where

_BANDS = (
    ("low", "#f5b800", 1.5, legend_from("legend.low_density")),
    ("medium", "#f86a1d", 2.5, legend_from("legend.medium_density")),
    ("high", "#bd0026", 4.0, legend_from("legend.high_density")),
)


class Heatmap(Source):
    """Put a density surface on the stack: of the points in a layer, given its layerId, or else of
    satellite heat near a location.
    """

    tool = "retrieve_heatmap_layer"
    name = "heatmap"
    role = "context"
    waits = True
    title: ClassVar[Words] = words("layer.density")
    style: ClassVar[Style] = [
        layer
        for band, color, width, legend in _BANDS
        for layer in (
            StyleLayer(
                id=f"density-{band}",
                type="fill",
                filter=where("name", band),
                paint={"fill-color": color, "fill-opacity": 0.3},
                metadata=legend,
            ),
            StyleLayer(
                id=f"density-{band}-edge",
                type="line",
                filter=where("name", band),
                paint={"line-color": color, "line-width": width},
                metadata=legend,
            ),
        )
    ]

    layer_id: str | None = Field(None, max_length=80)
    location: Location | None = None
    radius_miles: float = Field(30, gt=0, le=500)
