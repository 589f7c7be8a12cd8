"""One map from start to finish: frame, basemap, layers, labels, margins, JPEG."""

import hashlib
import json
import os
from threading import Lock

import structlog
from cachetools import LRUCache

from trailtext.errors import BadInput
from trailtext.locales import say
from trailtext.records.layer import Layer
from trailtext.settings import Settings
from trailtext_workers.render.animation import step_frames
from trailtext_workers.render.basemap import relief
from trailtext_workers.render.basemap.choice import Basemaps, Choice
from trailtext_workers.render.basemap.tiles import Tiles
from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.encoding import BUDGET_BYTES, CONTRAST_BUDGET_BYTES, encode
from trailtext_workers.render.drawing.gif import encode_gif
from trailtext_workers.render.drawing.view import PICTURE
from trailtext_workers.render.lettering.caption import Tally, caption
from trailtext_workers.render.lettering.contents import contents
from trailtext_workers.render.overlay import letter
from trailtext_workers.render.plan import margins_for, plan_map
from trailtext_workers.render.renderers.choice import renderer_for
from trailtext_workers.render.scene.features import Features
from trailtext_workers.render.scene.model import BasemapKind, Picture, Scene, SceneLayer

_log = structlog.get_logger()

_DESIGN = 4
"""Raise it when the same scene comes to look different, so that stored maps are not reused."""
_PARSED_BYTES = 48 * 2**20
_DRAWN_FIELDS = {"role", "style", "status", "radius_miles"}


class Cartographer:
    """Make one for each process. It opens nothing until it draws, and is safe across a fork."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._start()

    def _start(self) -> None:
        self._pid = os.getpid()
        self._lock = Lock()
        self._parsed: LRUCache[str, Features] = LRUCache(
            _PARSED_BYTES, lambda held: held.size_bytes
        )
        self._tiles = Tiles(self._settings)
        self._basemaps = Basemaps(self._settings, self._tiles)
        self._renderer = renderer_for(self._settings, self._tiles)

    def draw(self, scene: Scene) -> Picture:
        if self._pid != os.getpid():
            self._start()
        with self._lock:
            return self._draw(scene)

    def fingerprint(self, scene: Scene) -> str:
        """Equal for scenes that give the same picture, whoever asked for them.

        It needs only the records: a layer's `data` may be left out if it has a digest.
        """
        layers = _drawable(scene)
        tallies = {
            i: Tally(1, 0, layer.record.observed_at, layer.record.observed_at)
            for i, layer in enumerate(layers)
            if _has_data(layer.record)
        }
        facts = [
            _DESIGN,
            self._settings.renderer,
            self._basemap(scene).identity,
            scene.sample,
            scene.request.model_dump(mode="json", exclude={"layer_ids": True, "place": {"ref"}}),
            repr(caption([layer.record for layer in layers], tallies, scene)),
            [layer.record.model_dump(mode="json", include=_DRAWN_FIELDS) for layer in layers],
            [_digest(layer) for layer in layers],
        ]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def close(self) -> None:
        if self._pid == os.getpid():
            self._renderer.close()
            self._tiles.close()

    def _draw(self, scene: Scene) -> Picture:
        request, layers, basemap = scene.request, _drawable(scene), self._basemap(scene)
        kind, credit, tilted = basemap.kind, basemap.credit, self._tilts(scene)
        read = {i: found for i, layer in enumerate(layers) if (found := self._read(layer))}
        plan = plan_map(scene, [layer.record for layer in layers], read, kind, credit, tilted)

        canvas, margins = Canvas(), plan.margins
        needed = PICTURE if tilted else margins.window
        fallback = self._basemaps.paint(canvas, plan.view, needed, basemap)
        bare = canvas.pixels.copy() if request.animate else None
        # A fallback changes the credits, and with them the window.
        with canvas.clipped(PICTURE if fallback else needed):
            rendered = self._renderer.render(plan.view, canvas, plan.marks, tilted)
        if fallback == "relief":
            kind, credit = "topo", relief.CREDIT
        if rendered.credit:
            credit = f"{credit} · {say(rendered.credit, request.language)}"
        if credit != basemap.credit:
            margins = margins_for(scene, plan.caption, plan.key, kind, credit)

        lacking = [key for key in (fallback, "flat" if rendered.lacks_terrain else None) if key]
        notes = [say(f"map.basemap.{key}", request.language) for key in lacking]
        logo = bool(basemap.mapbox_style and not fallback)
        placed = letter(scene, plan, rendered, margins.window, notes, logo)
        margins.draw(rendered.canvas)

        steps = [] if bare is None else list(step_frames(scene, plan, margins, bare, logo))
        budget = CONTRAST_BUDGET_BYTES if request.style == "contrast" else BUDGET_BYTES
        return Picture(
            jpeg=encode(rendered.canvas.pixels, budget),
            center=plan.camera.center,
            zoom=plan.camera.zoom,
            bbox=plan.camera.bbox,
            notes=[*(banner.text for banner in plan.caption.banners), *notes, *margins.remarks],
            contents=contents(placed, plan.marks, margins.window, rendered.tilt, request.language),
            complete=not lacking and len(read) == sum(_has_data(each.record) for each in layers),
            gif=encode_gif([rendered.canvas.pixels, *steps, rendered.canvas.pixels])
            if steps
            else None,
        )

    def _tilts(self, scene: Scene) -> bool:
        request = scene.request
        return request.style == "terrain" and not request.animate and self._renderer.can_tilt

    def _basemap(self, scene: Scene) -> Choice:
        return self._basemaps.choose(_kind(scene), self._tilts(scene))

    def _read(self, layer: SceneLayer) -> Features | None:
        """None for a layer with nothing to read, which the caption shows as a banner."""
        if layer.data is None or not _has_data(layer.record):
            return None
        digest = _digest(layer)
        features = self._parsed.get(digest)
        if features is None:
            try:
                features = Features(layer.data)
            except BadInput:
                _log.error("stored layer is unreadable", source=layer.record.source)
                return None
            if features.size_bytes <= _PARSED_BYTES:
                self._parsed[digest] = features
        return features


def _drawable(scene: Scene) -> list[SceneLayer]:
    return [layer for layer in scene.layers if layer.record.role != "data" or layer.record.style]


def _has_data(record: Layer) -> bool:
    return record.status == "queued" and record.role != "base"


def _digest(layer: SceneLayer) -> str:
    return layer.record.digest or hashlib.sha256(layer.data or b"").hexdigest()


def _is_imagery(record: Layer) -> bool:
    rasters = [style.id for style in record.style if style.type == "raster"]
    return record.status == "queued" and "satellite" in rasters


def _kind(scene: Scene) -> BasemapKind:
    if scene.request.style == "contrast":
        return "plain"
    imagery = any(_is_imagery(layer.record) for layer in scene.layers)
    return "satellite" if imagery or scene.request.style == "satellite" else "topo"
