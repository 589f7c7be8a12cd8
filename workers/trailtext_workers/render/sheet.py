"""A scene worked out for one view, before anything is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trailtext.records.layer import Layer
from trailtext_workers.render import legend
from trailtext_workers.render.basemap import Kind
from trailtext_workers.render.canvas import any_showing, showing
from trailtext_workers.render.caption import Caption, Tally, caption
from trailtext_workers.render.covering import covered
from trailtext_workers.render.emphasis import emphasised
from trailtext_workers.render.features import Features
from trailtext_workers.render.framing import frame
from trailtext_workers.render.margins import Margins
from trailtext_workers.render.plot import Mark, Plot, plot
from trailtext_workers.render.renderer import TILT_ZOOM, TILTED_GROUND
from trailtext_workers.render.scene import Scene
from trailtext_workers.render.view import Box, View
from trailtext_workers.render.words import say


@dataclass(frozen=True)
class Sheet:
    camera: View
    view: View
    """What the plots are in pixels of: the camera's own view, unless the picture is tilted."""
    visible: Box
    """The part of `view` that the margins leave in sight."""
    plots: list[Plot]
    marks: list[Mark]
    """All that the renderer draws, in order."""
    covered: list[Mark]
    caption: Caption
    key: list[legend.Entry]
    margins: Margins


def compose(
    scene: Scene,
    records: Sequence[Layer],
    read: Mapping[int, Features],
    kind: Kind,
    credit: str,
    tilted: bool,
) -> Sheet:
    """`read` is by position in `records`, and lacks the layers that have no data."""
    request = scene.request
    sources = [(records[index], features) for index, features in read.items()]
    tallies = {index: Tally(features.count) for index, features in read.items()}

    # The margins depend on what is in view, and the view on the margins. So frame for a
    # legend of everything that the layers hold.
    styles = [style for layer in sources for style in legend.possible(*layer)]
    key = legend.entries(styles, request.language)
    window = margins_for(scene, caption(records, tallies, request), key, kind, credit).window
    camera = frame(request, sources, window)
    view = replace(camera, zoom=camera.zoom - TILT_ZOOM) if tilted else camera

    plots = [plot(record, features, view) for record, features in sources]
    stretches = covered(plots)
    keyed = [mark for plotted in plots for mark in emphasised(plotted, kind)]
    # Icons go on top, as labels do: a small fire beside the trail must not be under it.
    marks = sorted(keyed, key=lambda mark: mark.style.type == "symbol") + stretches
    # A longer legend or one more banner narrows the window, which may hide more.
    while True:
        visible = TILTED_GROUND if tilted else window
        for index, plotted in zip(read, plots, strict=True):
            rows = plotted.shapes.rows[showing(plotted.shapes, visible)]
            seen = int(np.count_nonzero(np.bincount(rows)))
            tallies[index] = Tally(plotted.features.count, plotted.features.count - seen)
        shown = [mark.style for mark in keyed + stretches if any_showing(mark.shapes, visible)]
        said, key = caption(records, tallies, request), legend.entries(shown, request.language)
        margins = margins_for(scene, said, key, kind, credit)
        actual = margins.window
        if actual.top <= window.top and actual.bottom >= window.bottom:
            return Sheet(camera, view, visible, plots, marks, stretches, said, key, margins)
        window = window._replace(
            top=max(window.top, actual.top), bottom=min(window.bottom, actual.bottom)
        )


def margins_for(
    scene: Scene, said: Caption, key: Sequence[legend.Entry], kind: Kind, credit: str
) -> Margins:
    language = scene.request.language
    return Margins(
        replace(said, credits=[*said.credits, credit] if credit else said.credits),
        key,
        remarks=[say("not live", language)] if kind == "satellite" else [],
        stamp=say("sample", language) if scene.sample else None,
    )
