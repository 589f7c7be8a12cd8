"""All that is written on the map itself, in order of importance. Both renderers share it."""

from collections.abc import Sequence
from itertools import chain, islice, product

import numpy as np
import shapely
from matplotlib.path import Path

from trailtext.locales import say
from trailtext.records.map import MapRequest
from trailtext_workers.render.drawing.canvas import INK, WHITE
from trailtext_workers.render.drawing.view import Box
from trailtext_workers.render.lettering import inset, labels, placement, trail_labels
from trailtext_workers.render.lettering.compass import corner, draw_compass, draw_notes
from trailtext_workers.render.lettering.feature_labels import FeatureLabels
from trailtext_workers.render.plan import Plan
from trailtext_workers.render.renderers.base import Rendered
from trailtext_workers.render.scene.emphasis import CLOSE_ZOOM
from trailtext_workers.render.scene.model import Scene
from trailtext_workers.render.scene.plot import Plot

_MOST_TOWNS = 12
_FIRST_TOWNS, _FIRST_CITIES = 3, 6
"""These are named before any hazard that the reply does not tell of."""
_MOST_MILES = 12
_LOGO_PX = 60
_REACH_PX = 18
_WAY_AHEAD_PX = 16
_SLIVER_PX = 14
"""A feature that only just reaches into view gets no name: it would seem to be another's."""
_PRECEDENCE = ["hazard", "data", "trail", "context"]


def letter(
    scene: Scene,
    plan: Plan,
    rendered: Rendered,
    window: Box,
    notes: Sequence[str],
    logo: bool,
    *,
    ground_only: bool = False,
) -> list[placement.Placed]:
    """`logo` keeps clear the foot of the window, where the basemap has its own credits.

    `ground_only` leaves out the hazards' labels and the inset.
    """
    request, view, tilt = scene.request, plan.view, rendered.tilt
    visible = plan.visible if tilt else window
    placer = placement.Placer(plan.plots, plan.covered, window, tilt)
    layout = placer.layout
    if logo:
        layout.reserve(window._replace(top=window.bottom - _LOGO_PX))
    trails = [plot for plot in plan.plots if plot.record.role == "trail"]
    here = placer.pin(labels.own_labels(request, view))
    own = here + (_pin_on_trail(rendered, placer, trails[-1], request, visible) if trails else [])
    told = [] if ground_only else plan.told
    named = FeatureLabels(request, view, visible.grown(-_SLIVER_PX))
    ends = [trail_labels.row_miles(plan.plots[each.layer], each.row) for each in told]
    for subject, own_ends in zip(told, ends, strict=True):
        # The nearest point of a closed stretch is left for the marker of that mile.
        if not (tilt or subject.covers_place or own_ends):
            layout.reserve(Box.around(named.edge(subject)).grown(4))
    # An arrow has only one spot, on the edge, so the arrows go before all that can move.
    arrows = []
    for subject in [each for each in told if not named.is_in_view(each)]:
        if label := placer.place_told(named.of_told(subject, plan.plots[subject.layer])):
            arrows.append((label, subject.whole if subject.is_threat else subject.edge))
    spot = None
    if arrows or (plan.camera.zoom >= CLOSE_ZOOM and not ground_only):
        spot = corner(layout, inset.WIDE_PX, inset.HIGH_PX, steps=1)
    draw_compass(rendered.canvas, layout, plan.camera, request)
    draw_notes(
        rendered.canvas,
        layout,
        [*notes, say("map.basemap.tilted", request.language)] if tilt else notes,
    )

    for label in own:
        placer.place(label)
    own_names = {label.name.partition(",")[0] for label in own}
    towns = labels.town_labels(
        [town for town in scene.towns(view.bbox) if town.name not in own_names],
        view,
        visible,
        near=here[-1].anchors if here else None,
        on_trail=bool(trails),
    )
    # A told label can stand off on a leader, and a city's name cannot, so the cities go first.
    first = list(islice(towns, _FIRST_CITIES))
    cities = [label for label in first if label.pin == "city"]
    towns = chain((label for label in first if label.pin != "city"), towns)
    placer.place_group(labels.Group(iter(cities), _FIRST_CITIES))
    for plot, pair in product(trails, filter(None, ends)):
        placer.place_group(labels.Group(trail_labels.mile_labels(plot, request, visible, pair), 2))
    for subject in filter(named.is_in_view, told):
        placer.place_told(named.of_told(subject, plan.plots[subject.layer]))
    for plot in trails if not ground_only else []:
        _show_reach(rendered, placer, plot, request, visible)
    placer.place_group(labels.Group(towns, max(0, _FIRST_TOWNS - len(cities))))
    for plot in sorted(plan.plots, key=lambda plot: _PRECEDENCE.index(plot.record.role)):
        if plot.record.role == "trail":
            miles = trail_labels.mile_labels(plot, request, visible)
            placer.place_group(labels.Group(miles, _MOST_MILES))
        for group in [] if ground_only else named.of_layer(plot):
            placer.place_group(group)
    placer.place_group(labels.Group(towns, _MOST_TOWNS - max(_FIRST_TOWNS, len(cities))))
    if spot:
        shown = Box.around(view.world(np.reshape(visible, (2, 2))))
        inset.draw_inset(rendered.canvas, spot, scene, plan.plots, shown, arrows)
    placement.draw(rendered.canvas, own, placer.placed)
    return placer.placed


def _pin_on_trail(
    rendered: Rendered, placer: placement.Placer, trail: Plot, request: MapRequest, visible: Box
) -> list[labels.Label]:
    """Draw the way that a hiker is walking, and keep clear the points that the reply tells of."""
    if not rendered.tilt and (ahead := trail_labels.way_ahead(trail, request, visible)):
        placer.layout.reserve(Box.around(ahead[0][None]).grown(_WAY_AHEAD_PX))
        placement.draw_arrow(rendered.canvas, *ahead, INK)
    return placer.pin(list(trail_labels.point_labels(trail, request, visible)))


def _show_reach(
    rendered: Rendered, placer: placement.Placer, trail: Plot, request: MapRequest, visible: Box
) -> None:
    """An outline round the stretch, since a tint would change the colours of what is on it."""
    for told in request.told_miles:
        if not told.road and len(xy := trail_labels.told_stretch(trail, told, visible)):
            seen = rendered.tilt(xy) if rendered.tilt else xy
            band = shapely.LineString([*seen, seen[-1]]).buffer(_REACH_PX)
            outline = Path(shapely.get_coordinates(band.exterior))
            rendered.canvas.stroke(outline, WHITE, 9)
            rendered.canvas.stroke(outline, trail_labels.REACH_COLOR, 5)
            placer.place_told(iter([trail_labels.told_label(told, xy, request)]))
