"""The frames that follow a finished map in its animation: one for each past step of its styles."""

from collections.abc import Iterator

from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.painter import paint
from trailtext_workers.render.drawing.view import Pixels
from trailtext_workers.render.lettering.margins import Margins
from trailtext_workers.render.overlay import letter
from trailtext_workers.render.plan import Plan
from trailtext_workers.render.renderers.base import Rendered
from trailtext_workers.render.scene.model import Scene
from trailtext_workers.render.scene.plot import Mark

_ADDED = StyleLayer(id="added", type="line", paint={"line-color": "#8c0a10", "line-width": 3})
"""The outline of what a frame adds to the one before."""


def step_frames(
    scene: Scene, plan: Plan, margins: Margins, basemap: Pixels, logo: bool
) -> Iterator[Pixels]:
    """Each shows a past day, so it leaves out today's hazards and keeps only the trail.

    The newest step has no frame here: today is shown only by the finished map.
    """
    trail = [mark for plot in plan.plots if plot.record.role == "trail" for mark in plot.marks]
    steps: dict[str, list[Mark]] = {}
    for mark in plan.marks:
        if title := mark.style.metadata.get("step"):
            steps.setdefault(title, []).append(mark)
    so_far, lettering = Canvas(), Canvas()
    so_far.pixels[:] = basemap
    letter(scene, plan, Rendered(lettering), margins.window, [], logo, ground_only=True)
    margins.draw(lettering)
    for title, marks in list(steps.items())[:-1]:
        for mark in marks:
            paint(so_far, mark.style, mark.shapes)
        frame = Canvas()
        frame.pixels[:] = so_far.pixels
        added = [Mark(_ADDED, mark.shapes) for mark in marks if mark.style.type == "fill"]
        for mark in added + trail:
            paint(frame, mark.style, mark.shapes)
        frame.paste(lettering.pixels, 0, 0)
        margins.draw_title(frame, title)
        yield frame.pixels
