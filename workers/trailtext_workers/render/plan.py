"""A scene worked out for one view, before anything is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trailtext.locales import say
from trailtext.records.layer import Layer
from trailtext_workers.render.drawing.canvas import any_showing, showing
from trailtext_workers.render.drawing.view import Box, View
from trailtext_workers.render.lettering import legend
from trailtext_workers.render.lettering.caption import Caption, Tally, caption
from trailtext_workers.render.lettering.margins import Margins
from trailtext_workers.render.renderers.base import TILT_ZOOM, TILTED_GROUND
from trailtext_workers.render.scene import subjects
from trailtext_workers.render.scene.covering import covered
from trailtext_workers.render.scene.emphasis import emphasised
from trailtext_workers.render.scene.features import Features
from trailtext_workers.render.scene.framing import asked_about, frame
from trailtext_workers.render.scene.model import BasemapKind, Scene
from trailtext_workers.render.scene.plot import Mark, Plot, plot


@dataclass(frozen=True)
class Plan:
    camera: View
    view: View
    """What the plots are in pixels of: the camera's own view, unless the picture is tilted."""
    visible: Box
    """The part of `view` that the margins leave in sight."""
    plots: list[Plot]
    marks: list[Mark]
    """All that the renderer draws, in order."""
    covered: list[Mark]
    told: list[subjects.MapSubject]
    """Their `layer` is a position in `plots`."""
    caption: Caption
    key: list[legend.LegendEntry]
    margins: Margins


def plan_map(
    scene: Scene,
    records: Sequence[Layer],
    read: Mapping[int, Features],
    kind: BasemapKind,
    credit: str,
    tilted: bool,
) -> Plan:
    """`read` is by position in `records`, and lacks the layers that have no data."""
    request = scene.request
    sources = subjects.without_repeats([(records[i], features) for i, features in read.items()])
    told = subjects.told(scene, sources, asked_about(request, sources)) if request.told else []
    tallies = {index: Tally(features.count) for index, features in read.items()}

    # The margins depend on what is in view, and the view on the margins. So frame for a
    # legend of everything that the layers hold.
    styles = [style for layer in sources for style in legend.possible(*layer)]
    key = legend.entries(styles, request.language)
    window = margins_for(scene, caption(records, tallies, scene), key, kind, credit).window
    camera = frame(request, sources, told, window)
    if request.place and request.place.kind == "point":
        asked = asked_about(request, sources)
        told += subjects.overhead(sources, asked) + subjects.destinations(sources, asked)
    view = replace(camera, zoom=camera.zoom - TILT_ZOOM) if tilted else camera

    plots = [plot(record, features, view) for record, features in sources]
    stretches = covered(plots)
    keyed = [mark for plotted in plots for mark in emphasised(plotted, kind, camera.zoom)]
    marks = sorted(keyed, key=_height) + stretches
    # A longer legend or one more banner narrows the window, which may hide more.
    while True:
        visible = TILTED_GROUND if tilted else window
        for index, plotted in zip(read, plots, strict=True):
            tallies[index] = _tally(plotted, visible)
        shown = [mark.style for mark in keyed + stretches if any_showing(mark.shapes, visible)]
        text, key = caption(records, tallies, scene), legend.entries(shown, request.language)
        margins = margins_for(scene, text, key, kind, credit)
        actual = margins.window
        if actual.top <= window.top and actual.bottom >= window.bottom:
            return Plan(camera, view, visible, plots, marks, stretches, told, text, key, margins)
        window = window._replace(
            top=max(window.top, actual.top), bottom=min(window.bottom, actual.bottom)
        )


def _height(mark: Mark) -> int:
    """Whatever the call order, a trail hides neither its own closure nor a small fire's icon."""
    return 2 if mark.style.type == "symbol" else int("miles" in mark.style.metadata)


def _tally(plotted: Plot, visible: Box) -> Tally:
    features = plotted.features
    seen = np.flatnonzero(np.bincount(plotted.shapes.rows[showing(plotted.shapes, visible)]))
    unseen = features.count - features.omitted - len(seen)
    if not features.has("observed_at"):
        return Tally(features.count, unseen, plotted.record.observed_at, plotted.record.observed_at)
    times = features.numbers("observed_at")[seen]
    # No time is given for rows out of view, or where it would be taken for an undated row's.
    if not len(seen) or np.isnan(times).any():
        return Tally(features.count, unseen)
    oldest, newest = (
        features.time("observed_at", seen[i]) for i in (times.argmin(), times.argmax())
    )
    return Tally(features.count, unseen, oldest, newest)


def margins_for(
    scene: Scene, text: Caption, key: Sequence[legend.LegendEntry], kind: BasemapKind, credit: str
) -> Margins:
    language = scene.request.language
    return Margins(
        replace(text, credits=[*text.credits, credit] if credit else text.credits),
        key,
        remarks=[say("map.basemap.not_live", language)] if kind == "satellite" else [],
        stamp=say("map.sample", language) if scene.sample else None,
    )
