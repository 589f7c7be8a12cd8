"""All that is written on the map itself, in order of importance. Both renderers share it."""

from collections.abc import Sequence
from dataclasses import replace

from trailtext_workers.render import annotation, labels
from trailtext_workers.render.compass import draw_compass, draw_notes
from trailtext_workers.render.layout import Layout
from trailtext_workers.render.renderer import Ground
from trailtext_workers.render.scene import Scene
from trailtext_workers.render.sheet import Sheet
from trailtext_workers.render.view import Box
from trailtext_workers.render.words import say

_MOST_TOWNS = 12
_MOST_MILES = 12
_LOGO_PX = 60
_PRECEDENCE = ["hazard", "trail", "context"]


def letter(
    scene: Scene, sheet: Sheet, ground: Ground, window: Box, notes: Sequence[str], logo: bool
) -> list[annotation.Placed]:
    """`logo` keeps clear the foot of the window, where the basemap has its own credits."""
    request, view, tilt = scene.request, sheet.view, ground.tilt
    visible = sheet.visible if tilt else window
    layout = Layout(window, annotation.clutter(sheet.plots, sheet.covered, tilt))
    if logo:
        layout.reserve(window._replace(top=window.bottom - _LOGO_PX))
    own = labels.own_labels(request, view)
    own = [replace(label, anchors=tilt(label.anchors)) if tilt else label for label in own]
    own = [label for label in own if window.holds(label.anchors).all()]
    annotation.reserve_pins(layout, own)
    draw_compass(ground.canvas, layout, sheet.camera, request.units)
    draw_notes(ground.canvas, layout, [*notes, say("tilted", request.language)] if tilt else notes)

    groups = []
    for plot in sorted(sheet.plots, key=lambda plot: _PRECEDENCE.index(plot.record.role)):
        if plot.record.role == "trail":
            groups.append(labels.Group(labels.mile_labels(plot, request, visible), _MOST_MILES))
        groups += labels.feature_groups(plot, request, visible)
    towns = labels.town_labels(scene.towns(view.bbox), view, visible)
    placed = annotation.place(layout, own, [*groups, labels.Group(towns, _MOST_TOWNS)], tilt)
    annotation.draw(ground.canvas, own, placed)
    return placed
