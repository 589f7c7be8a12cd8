"""Aerial imagery as the basemap."""

from typing import ClassVar

from trailtext.arguments import Location
from trailtext.locales import words
from trailtext.sources.base import Source
from trailtext.style import Style, StyleLayer, Words


class SatelliteBase(Source):
    """Put aerial imagery underneath the next map. It is years old and never shows a fire."""

    tool = "retrieve_satellite_base"
    name = "satellite"
    role = "base"
    title: ClassVar[Words] = words("layer.imagery")
    style: ClassVar[Style] = [StyleLayer(id="satellite", type="raster")]

    location: Location | None = None

    def locations(self) -> list[str]:
        return [self.location] if self.location else []
