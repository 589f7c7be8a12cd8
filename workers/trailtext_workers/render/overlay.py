"""All that is written on the map itself, in order of importance. Both renderers share it."""

from collections.abc import Sequence

from trailtext.locales import say
from trailtext_workers.render.drawing.view import Box
from trailtext_workers.render.lettering import labels, placement
from trailtext_workers.render.lettering.compass import draw_compass, draw_notes
from trailtext_workers.render.plan import Plan
from trailtext_workers.render.renderers.base import Rendered
from trailtext_workers.render.scene.model import Scene

_MOST_TOWNS = 12
_MOST_MILES = 12
_LOGO_PX = 60
_SLIVER_PX = 14
"""A feature that only just reaches into view gets no name: it would seem to be another's."""
_PRECEDENCE = ["hazard", "data", "trail", "context"]


def letter(
    scene: Scene, plan: Plan, rendered: Rendered, window: Box, notes: Sequence[str], logo: bool
) -> list[placement.Placed]:
    """`logo` keeps clear the foot of the window, where the basemap has its own credits."""
    request, view, tilt = scene.request, plan.view, rendered.tilt
    visible = plan.visible if tilt else window
    placer = placement.Placer(plan.plots, plan.covered, window, tilt)
    layout = placer.layout
    if logo:
        layout.reserve(window._replace(top=window.bottom - _LOGO_PX))
    own = placer.pin(labels.own_labels(request, view))
    draw_compass(rendered.canvas, layout, plan.camera, request)
    draw_notes(
        rendered.canvas,
        layout,
        [*notes, say("map.basemap.tilted", request.language)] if tilt else notes,
    )

    groups = []
    for plot in sorted(plan.plots, key=lambda plot: _PRECEDENCE.index(plot.record.role)):
        if plot.record.role == "trail":
            groups.append(labels.Group(labels.mile_labels(plot, request, visible), _MOST_MILES))
        groups += labels.feature_groups(plot, request, visible.grown(-_SLIVER_PX))
    named = {label.name.partition(",")[0] for label in own}
    others = [town for town in scene.towns(view.bbox) if town.name not in named]
    towns = labels.town_labels(others, view, visible)
    for label in own:
        placer.place(label)
    for group in [*groups, labels.Group(towns, _MOST_TOWNS)]:
        placer.place_group(group)
    placement.draw(rendered.canvas, own, placer.placed)
    return placer.placed
