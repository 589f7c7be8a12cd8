"""All that is written on the map itself, in order of importance. Both renderers share it."""

from collections.abc import Sequence

from trailtext_workers.render import annotation, labels
from trailtext_workers.render.compass import draw_compass, draw_notes
from trailtext_workers.render.renderer import Ground
from trailtext_workers.render.scene import Scene
from trailtext_workers.render.sheet import Sheet
from trailtext_workers.render.view import Box
from trailtext_workers.render.words import say

_MOST_TOWNS = 12
_MOST_MILES = 12
_LOGO_PX = 60
_SLIVER_PX = 14
"""A feature that only just reaches into view gets no name: it would seem to be another's."""
_PRECEDENCE = ["hazard", "data", "trail", "context"]


def letter(
    scene: Scene, sheet: Sheet, ground: Ground, window: Box, notes: Sequence[str], logo: bool
) -> list[annotation.Placed]:
    """`logo` keeps clear the foot of the window, where the basemap has its own credits."""
    request, view, tilt = scene.request, sheet.view, ground.tilt
    visible = sheet.visible if tilt else window
    placer = annotation.Placer(sheet.plots, sheet.covered, window, tilt)
    layout = placer.layout
    if logo:
        layout.reserve(window._replace(top=window.bottom - _LOGO_PX))
    own = placer.pin(labels.own_labels(request, view))
    draw_compass(ground.canvas, layout, sheet.camera, request.units)
    draw_notes(ground.canvas, layout, [*notes, say("tilted", request.language)] if tilt else notes)

    groups = []
    for plot in sorted(sheet.plots, key=lambda plot: _PRECEDENCE.index(plot.record.role)):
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
    annotation.draw(ground.canvas, own, placer.placed)
    return placer.placed
