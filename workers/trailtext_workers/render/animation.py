"""The frames that follow a finished map in its animation: one for each step of its styles."""

from collections.abc import Iterator
from dataclasses import replace

from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.painter import paint
from trailtext_workers.render.drawing.view import Pixels
from trailtext_workers.render.lettering.margins import Margins
from trailtext_workers.render.overlay import letter
from trailtext_workers.render.plan import Plan
from trailtext_workers.render.renderers.base import Rendered
from trailtext_workers.render.scene.model import Scene


def step_frames(
    scene: Scene, plan: Plan, margins: Margins, basemap: Pixels, logo: bool
) -> Iterator[Pixels]:
    """Each shows a past day, so it leaves out today's hazards and keeps only the trail."""
    trails = [plot for plot in plan.plots if plot.record.role == "trail"]
    stepped = [mark for mark in plan.marks if "step" in mark.style.metadata]
    steps = list(dict.fromkeys(mark.style.metadata["step"] for mark in stepped))
    past = replace(plan, plots=trails, covered=[], told=[])
    for number, title in enumerate(steps):
        canvas = Canvas()
        canvas.pixels[:] = basemap
        so_far = [mark for mark in stepped if mark.style.metadata["step"] in steps[: number + 1]]
        for mark in so_far + [mark for trail in trails for mark in trail.marks]:
            paint(canvas, mark.style, mark.shapes)
        letter(scene, past, Rendered(canvas), margins.window, [], logo)
        margins.draw(canvas)
        margins.draw_title(canvas, title)
        yield canvas.pixels
