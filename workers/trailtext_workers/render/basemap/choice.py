"""What lies under the layers: which source the settings choose, and what stands in for it."""

from dataclasses import dataclass
from typing import Literal

from trailtext.errors import Misconfigured
from trailtext.settings import Settings
from trailtext_workers.render.basemap import mapbox, relief
from trailtext_workers.render.basemap.mosaic import Mosaic
from trailtext_workers.render.basemap.tiles import Tiles, TileSource
from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.text import plain
from trailtext_workers.render.drawing.view import Box, View
from trailtext_workers.render.scene.model import BasemapKind

Fallback = Literal["relief", "patchy"]

_USGS = "https://basemap.nationalmap.gov/arcgis/rest/services/%s/MapServer/tile/{z}/{y}/{x}"
_USGS_MAX_ZOOM = 16
_USGS_CREDIT = "USGS The National Map"


@dataclass(frozen=True)
class Choice:
    kind: BasemapKind
    credit: str
    tiles: TileSource | None = None
    mapbox_style: str | None = None

    @property
    def identity(self) -> str:
        """Tells basemaps apart, and holds no token."""
        tiles = self.tiles and (self.tiles.identity, self.tiles.max_zoom)
        return f"{self.kind} {self.credit} {tiles} {self.mapbox_style}"


class Basemaps:
    def __init__(self, settings: Settings, tiles: Tiles) -> None:
        self._settings = settings
        self._mosaic = Mosaic(tiles)
        self._mapbox = mapbox.Mapbox(settings)

    def choose(self, kind: BasemapKind, tilted: bool) -> Choice:
        """The operator's own URL, else Mapbox if there is a token, else USGS."""
        if kind == "plain":
            return Choice(kind, "GSHHG")
        settings, topo = self._settings, kind == "topo"
        setting = "basemap_url" if topo else "satellite_url"
        if url := getattr(settings, setting):
            if not all(part in url for part in ("{z}", "{x}", "{y}")):
                raise Misconfigured(f"{settings.variable(setting)} needs {{z}}, {{x}} and {{y}}.")
            source = TileSource(settings.mirrored(url), settings.basemap_max_zoom, muted=topo)
            return Choice(kind, plain(settings.basemap_credit or ""), source)
        # Tilting a Mapbox image would crop its logo, which its terms forbid.
        if settings.mapbox_token and not tilted:
            style = settings.mapbox_style if topo else settings.mapbox_satellite_style
            return Choice(kind, mapbox.CREDIT, mapbox_style=style)
        url = settings.mirrored(_USGS % ("USGSTopo" if topo else "USGSImageryOnly"))
        source = TileSource(url, min(_USGS_MAX_ZOOM, settings.basemap_max_zoom), muted=topo)
        return Choice(kind, _USGS_CREDIT, source)

    def paint(self, canvas: Canvas, view: View, window: Box, choice: Choice) -> Fallback | None:
        """Only the window is sure to be painted."""
        if choice.tiles:
            coverage = self._mosaic.paint(
                canvas,
                view,
                window,
                choice.tiles,
                deadline_s=self._settings.tile_deadline_s,
                beneath=lambda: relief.paint_relief(canvas, view),
            )
            return None if coverage == "whole" else "patchy" if coverage == "patchy" else "relief"
        if not choice.mapbox_style:
            relief.paint_plain(canvas, view)
        elif not self._mapbox.paint(canvas, view, window, choice.mapbox_style):
            relief.paint_relief(canvas, view)
            return "relief"
        return None
