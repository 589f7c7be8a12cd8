"""The renderer that the settings ask for."""

from trailtext.errors import Misconfigured
from trailtext.settings import Settings
from trailtext_workers.render.basemap.tiles import Tiles
from trailtext_workers.render.renderers.agg import MatplotlibRenderer
from trailtext_workers.render.renderers.base import Renderer


def renderer_for(settings: Settings, tiles: Tiles) -> Renderer:
    if settings.renderer == "matplotlib":
        return MatplotlibRenderer()
    try:
        # Imported here, because Playwright comes only with the extra.
        from trailtext_workers.render.renderers.maplibre import MapLibreRenderer
    except ModuleNotFoundError:
        raise Misconfigured(
            f"{settings.variable('renderer')}=maplibre needs the extra of that name. "
            "In a checkout, run: ./run add maplibre"
        ) from None
    return MapLibreRenderer(settings, tiles)
