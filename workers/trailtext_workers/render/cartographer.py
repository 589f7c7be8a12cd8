"""One map from start to finish: frame, basemap, layers, labels, margins, JPEG."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np
import structlog

from trailtext.errors import BadInput
from trailtext.records.layer import Layer
from trailtext.settings import Settings
from trailtext_workers.render import annotation, covering, labels, legend, relief
from trailtext_workers.render.basemap import Basemaps, Kind
from trailtext_workers.render.canvas import Canvas
from trailtext_workers.render.caption import Caption, Tally, caption
from trailtext_workers.render.compass import draw_compass, draw_notes
from trailtext_workers.render.contents import contents
from trailtext_workers.render.encoding import BUDGET_BYTES, CONTRAST_BUDGET_BYTES, encode
from trailtext_workers.render.features import Features
from trailtext_workers.render.framing import frame
from trailtext_workers.render.layout import Layout
from trailtext_workers.render.lettering import plain
from trailtext_workers.render.margins import Margins
from trailtext_workers.render.painter import Ground, Painter, Renderer
from trailtext_workers.render.plot import Mark, Plot, plot
from trailtext_workers.render.recent import Recent
from trailtext_workers.render.scene import Picture, Scene, SceneLayer
from trailtext_workers.render.tiles import Tiles
from trailtext_workers.render.view import Box, View
from trailtext_workers.render.words import say

_log = structlog.get_logger()

_DESIGN = 1
"""Raise it when the same scene comes to look different, so that stored maps are not reused."""
_PARSED_BYTES = 48 * 2**20
_MOST_TOWNS = 12
_MOST_MILES = 12
_DRAWN_FIELDS = {"role", "style", "status", "radius_miles"}


@dataclass(frozen=True)
class _Sheet:
    """A scene worked out for one view, before anything is drawn."""

    view: View
    plots: list[Plot]
    marks: list[Mark]
    covered: list[Mark]
    caption: Caption
    key: list[legend.Entry]


class Cartographer:
    """Make one for each process. It opens nothing until it draws, and is safe across a fork."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._start()

    def _start(self) -> None:
        self._pid = os.getpid()
        self._lock = Lock()
        self._parsed: Recent[str, Features] = Recent(_PARSED_BYTES)
        self._tiles = Tiles(self._settings)
        self._basemaps = Basemaps(self._settings, self._tiles)
        self._renderer: Renderer = Painter()

    def draw(self, scene: Scene) -> Picture:
        if self._pid != os.getpid():
            self._start()
        with self._lock:
            return self._draw(scene)

    def fingerprint(self, scene: Scene) -> str:
        """Equal for scenes that give the same picture, whoever asked for them."""
        layers = _drawable(scene)
        tallies = {i: Tally(1) for i, layer in enumerate(layers) if _has_data(layer)}
        facts = [
            _DESIGN,
            self._settings.renderer,
            self._basemaps.choose(_kind(scene)).identity,
            scene.sample,
            scene.request.model_dump(mode="json", exclude={"layer_ids": True, "place": {"ref"}}),
            repr(caption([layer.record for layer in layers], tallies, scene.request)),
            [layer.record.model_dump(mode="json", include=_DRAWN_FIELDS) for layer in layers],
            [_digest(layer) for layer in layers],
        ]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def close(self) -> None:
        if self._pid == os.getpid():
            self._renderer.close()
            self._tiles.close()

    def _draw(self, scene: Scene) -> Picture:
        request, kind = scene.request, _kind(scene)
        credit = self._basemaps.choose(kind).credit
        remarks = ["not live"] if kind == "satellite" else []
        sheet = self._compose(scene, credit, remarks)
        view, margins = sheet.view, _margins(scene, sheet.caption, sheet.key, credit, remarks)

        canvas = Canvas()
        fallback = self._basemaps.paint(canvas, view, margins.window, kind)
        if fallback == "relief":
            remarks = []
            margins = _margins(scene, sheet.caption, sheet.key, relief.CREDIT, remarks)
        marks = sheet.marks + sheet.covered
        ground = self._renderer.render(view, canvas, marks, request.style == "terrain")
        fallbacks = [*([fallback] if fallback else []), *ground.notes]
        logo = not fallback and bool(self._basemaps.choose(kind).mapbox_style)
        placed = _letter(scene, sheet, ground, margins.window, fallbacks, logo)
        margins.draw(ground.canvas)

        budget = CONTRAST_BUDGET_BYTES if request.style == "contrast" else BUDGET_BYTES
        return Picture(
            jpeg=encode(ground.canvas.pixels, budget),
            center=view.center,
            zoom=view.zoom,
            bbox=view.bbox,
            notes=[banner.text for banner in sheet.caption.banners]
            + [say(key, request.language) for key in fallbacks + remarks],
            contents=contents(placed, marks, margins.window, ground.tilt),
            complete=not fallbacks,
        )

    def _compose(self, scene: Scene, credit: str, remarks: Sequence[str]) -> _Sheet:
        request, layers = scene.request, _drawable(scene)
        records = [layer.record for layer in layers]
        read = {i: found for i, layer in enumerate(layers) if (found := self._read(layer))}
        sources = [(records[i], features) for i, features in read.items()]
        tallies = {i: Tally(features.count) for i, features in read.items()}

        # The margins depend on what is in view, and the view on the margins: frame for
        # the longest legend that these styles could need.
        styles = [style for record, features in sources if features.count for style in record.style]
        key = legend.entries(styles, request.language)
        window = _margins(scene, caption(records, tallies, request), key, credit, remarks).window
        view = frame(request, sources, window)

        plots = [plot(record, features, view) for record, features in sources]
        for index, plotted in zip(read, plots, strict=True):
            seen = len(np.unique(plotted.shapes.rows[window.meets(plotted.shapes.boxes)]))
            tallies[index] = Tally(plotted.features.count, plotted.features.count - seen)
        marks = [mark for plotted in plots for mark in plotted.marks]
        covered = covering.covered(plots)
        shown = [mark.style for mark in marks + covered if window.meets(mark.shapes.boxes).any()]
        key = legend.entries(shown, request.language)
        return _Sheet(view, plots, marks, covered, caption(records, tallies, request), key)

    def _read(self, layer: SceneLayer) -> Features | None:
        """None for a layer with nothing to read, which the caption shows as a banner."""
        if layer.data is None or not _has_data(layer):
            return None
        digest = _digest(layer)
        features = self._parsed.get(digest)
        if features is None:
            try:
                features = Features(layer.data)
            except BadInput:
                _log.error("stored layer is unreadable", source=layer.record.source)
                return None
            self._parsed.put(digest, features, features.size_bytes)
        return features


def _drawable(scene: Scene) -> list[SceneLayer]:
    return [layer for layer in scene.layers if layer.record.role != "data"]


def _has_data(layer: SceneLayer) -> bool:
    return (
        layer.data is not None and layer.record.status == "queued" and layer.record.role != "base"
    )


def _digest(layer: SceneLayer) -> str:
    return layer.record.digest or hashlib.sha256(layer.data or b"").hexdigest()


def _is_imagery(record: Layer) -> bool:
    rasters = [style.id for style in record.style if style.type == "raster"]
    return record.status == "queued" and "satellite" in rasters


def _kind(scene: Scene) -> Kind:
    if scene.request.style == "contrast":
        return "plain"
    imagery = any(_is_imagery(layer.record) for layer in scene.layers)
    return "satellite" if imagery or scene.request.style == "satellite" else "topo"


def _margins(
    scene: Scene, said: Caption, key: Sequence[legend.Entry], credit: str, remarks: Sequence[str]
) -> Margins:
    language = scene.request.language
    said = replace(said, credits=[text for text in [*said.credits, plain(credit)] if text])
    stamp = say("sample", language) if scene.sample else None
    return Margins(said, key, [say(remark, language) for remark in remarks], stamp)


def _letter(
    scene: Scene, sheet: _Sheet, ground: Ground, window: Box, notes: Sequence[str], logo: bool
) -> list[annotation.Placed]:
    """Put on the scale and the labels, in order of importance."""
    request, view, tilt = scene.request, sheet.view, ground.tilt
    layout = Layout(window, annotation.clutter(sheet.plots, sheet.covered, tilt))
    if logo:
        layout.reserve(window._replace(top=window.bottom - 60))
    own = labels.own_labels(request, view)
    own = [replace(label, anchors=tilt(label.anchors)) if tilt else label for label in own]
    own = [label for label in own if window.holds(label.anchors).all()]
    annotation.reserve_pins(layout, own)
    draw_compass(ground.canvas, layout, view, request.units)
    notes = [*notes, "tilted"] if tilt else notes
    draw_notes(ground.canvas, layout, [say(key, request.language) for key in notes])

    groups = []
    for plotted in sorted(
        sheet.plots, key=lambda p: (p.record.role != "hazard", p.record.role != "trail")
    ):
        if plotted.record.role == "trail":
            groups.append(labels.Group(labels.mile_labels(plotted, request, window), _MOST_MILES))
        groups += labels.feature_groups(plotted, request, window)
    groups.append(
        labels.Group(labels.town_labels(scene.towns(view.bbox), view, window), _MOST_TOWNS)
    )
    placed = annotation.place(layout, own, groups, tilt)
    annotation.draw(ground.canvas, own, placed)
    return placed
