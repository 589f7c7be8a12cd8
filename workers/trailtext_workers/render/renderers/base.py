"""What a renderer does: it draws the layers over the basemap. Lettering is not its job."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.view import Box, Tilt, View
from trailtext_workers.render.scene.plot import Mark

TILT_DEGREES = 45
TILT_ZOOM = 1
"""A tilted picture sees farther, so its ground is plotted at this much less zoom."""
TILTED_GROUND = Box(200, 130, 824, 740)
"""About the part of that ground which the camera sees between the margins."""


@dataclass(frozen=True)
class Rendered:
    """The basemap with the layers on it."""

    canvas: Canvas
    tilt: Tilt | None = None
    lacks_terrain: bool = False
    credit: str = ""
    """The catalogue key of the credit for data that the renderer brought itself."""


class Renderer(Protocol):
    can_tilt: bool

    def render(self, view: View, basemap: Canvas, marks: Sequence[Mark], tilted: bool) -> Rendered:
        """Draw the marks in order. They and the basemap are in the pixels of `view`."""

    def close(self) -> None: ...
