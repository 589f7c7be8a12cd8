"""What a renderer does: it draws the layers over the basemap. Lettering is not its job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, TypeAlias

from trailtext.errors import Misconfigured
from trailtext.settings import Settings
from trailtext_workers.render.canvas import Canvas
from trailtext_workers.render.painter import paint
from trailtext_workers.render.plot import Mark
from trailtext_workers.render.tiles import Tiles
from trailtext_workers.render.view import Box, Floats, View

Tilt: TypeAlias = Callable[[Floats], Floats]
"""From pixels of the flat view to where that ground is in the tilted picture."""

TILT_DEGREES = 45
TILT_ZOOM = 1
"""A tilted picture sees farther, so its ground is plotted at this much less zoom."""
TILTED_GROUND = Box(200, 130, 824, 740)
"""About the part of that ground which the camera sees between the margins."""


@dataclass(frozen=True)
class Ground:
    """The basemap with the layers on it."""

    canvas: Canvas
    tilt: Tilt | None = None
    lacks_terrain: bool = False
    credit: str = ""
    """For data that the renderer brought itself."""


class Renderer(Protocol):
    can_tilt: bool

    def render(self, view: View, basemap: Canvas, marks: Sequence[Mark], tilted: bool) -> Ground:
        """Draw the marks in order. They and the basemap are in the pixels of `view`."""

    def close(self) -> None: ...


class MatplotlibRenderer:
    can_tilt = False

    def render(self, view: View, basemap: Canvas, marks: Sequence[Mark], tilted: bool) -> Ground:
        for mark in marks:
            paint(basemap, mark.style, mark.shapes)
        return Ground(basemap)

    def close(self) -> None:
        """It holds nothing open."""


def renderer_for(settings: Settings, tiles: Tiles) -> Renderer:
    if settings.renderer == "matplotlib":
        return MatplotlibRenderer()
    try:
        # By name, because Playwright comes only with the extra.
        module = import_module("trailtext_workers.render.maplibre")
    except ModuleNotFoundError:
        raise Misconfigured(
            f"{settings.variable('renderer')}=maplibre needs: pip install '.[maplibre]'"
        ) from None
    renderer: Renderer = module.MapLibreRenderer(settings, tiles)
    return renderer
