"""The MapLibre GL JS renderer. It is handed the same marks, and can tilt them over 3D terrain."""

import base64
import io
import json
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from PIL import Image

from trailtext.settings import Settings
from trailtext.style import StyleLayer
from trailtext.types import Json
from trailtext_workers.render.basemap.tiles import Tile, Tiles, TileSource
from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.painter import paint, reach
from trailtext_workers.render.drawing.shapes import HOLE, LINE, POINT, SHELL, Shapes
from trailtext_workers.render.drawing.view import SIZE, TILE, Floats, Pixels, View
from trailtext_workers.render.renderers.base import TILT_DEGREES, TILT_ZOOM, Rendered
from trailtext_workers.render.renderers.browser import ORIGIN, Browser
from trailtext_workers.render.scene.plot import Mark

_LIBRARY = Path(str(distribution("maplibre").locate_file("maplibre/srcjs/maplibre-gl.js")))
_PATTERN_PX = 72
_TERRAIN_MAX_ZOOM = 13
_TERRAIN_CREDIT = "map.credit.terrain"
_EXAGGERATION = 1.4


class MapLibreRenderer:
    can_tilt = True

    def __init__(self, settings: Settings, tiles: Tiles) -> None:
        self._tiles = tiles
        self._deadline_s = settings.tile_deadline_s
        self._deadline = 0.0
        self._terrain = TileSource(settings.mirrored(settings.terrain_url), _TERRAIN_MAX_ZOOM, True)
        self._files: dict[str, bytes] = {}
        self._browser = Browser(settings, [_LIBRARY, Path(__file__).with_suffix(".js")], self._file)

    def render(self, view: View, basemap: Canvas, marks: Sequence[Mark], tilted: bool) -> Rendered:
        self._files = {"basemap": _png(basemap.pixels)}
        corners = view.lonlat([[0, 0], [SIZE, 0], [SIZE, SIZE], [0, SIZE]]).tolist()
        sources: Json = {
            "base": {"type": "image", "url": f"{ORIGIN}basemap", "coordinates": corners}
        }
        layers: list[Json] = [
            {"id": "paper", "type": "background", "paint": {"background-color": "#e6e6e0"}},
            {
                "id": "base",
                "type": "raster",
                "source": "base",
                "paint": {"raster-fade-duration": 0},
            },
        ]
        elevation = self._elevation(view) if tilted else None
        if elevation:
            sources |= {"terrain": elevation, "shade": elevation}
            shading = {"hillshade-exaggeration": 0.2, "hillshade-shadow-color": "#3c4238"}
            layers.append({"id": "shade", "type": "hillshade", "source": "shade", "paint": shading})
        for number, mark in enumerate(marks):
            name = f"mark-{number}"
            self._files[f"{name}.json"] = _geojson(mark.shapes, view)
            sources[name] = {"type": "geojson", "data": f"{ORIGIN}{name}.json", "tolerance": 0}
            layers.append(self._layer(name, mark.style))
        # MapLibre counts zoom in 512-pixel tiles.
        zoom = view.zoom - 1 + (TILT_ZOOM if tilted else 0)
        center = view.lonlat([SIZE / 2, SIZE / 2]).tolist()
        job = {
            "size": SIZE,
            "style": {"version": 8, "sources": sources, "layers": layers},
            "images": [name for name in self._files if name.endswith(".png")],
            "camera": {"center": center, "zoom": zoom, "pitch": TILT_DEGREES if tilted else 0},
            "terrain": elevation and {"source": "terrain", "exaggeration": _EXAGGERATION},
        }
        picture = Image.open(io.BytesIO(base64.b64decode(self._browser.call("draw", job))))
        basemap.pixels[:] = np.asarray(picture.convert("RGB").convert("RGBA"))
        tilt = partial(self._project, view) if tilted else None
        return Rendered(
            basemap, tilt, tilted and not elevation, _TERRAIN_CREDIT if elevation else ""
        )

    def close(self) -> None:
        self._browser.close()

    def _layer(self, name: str, style: StyleLayer) -> Json:
        """The style layer as it stands. Its filter has been applied, and its images are ours."""
        layer: Json = {"id": name, "type": style.type, "source": name, "paint": style.paint}
        if style.type == "line":
            cap = "butt" if "line-dasharray" in style.paint else "round"
            layer["layout"] = {"line-join": "round", "line-cap": cap}
        elif style.type == "circle":
            layer["paint"] = {**style.paint, "circle-pitch-scale": "viewport"}
        elif style.type == "symbol":
            self._files[f"{name}.png"] = _png(_icon(style))
            layer["paint"] = {}
            layer["layout"] = {"icon-image": f"{name}.png", "icon-allow-overlap": True}
        elif "fill-pattern" in style.paint:
            self._files[f"{name}.png"] = _png(_pattern(style))
            layer["paint"] = {"fill-pattern": f"{name}.png"}
        return layer

    def _elevation(self, view: View) -> Json | None:
        """Fetch the heights under a view together, and describe them as a source."""
        z = max(0, min(math.floor(view.zoom), self._terrain.max_zoom))
        # Shading uses the tiles of this zoom, and the ground's shape those of the one above.
        tiles = list(dict.fromkeys(_under(view, z) + _under(view, max(0, z - 1))))
        self._deadline = time.monotonic() + self._deadline_s
        if len(self._tiles.load(self._terrain, tiles, self._deadline)) < len(tiles):
            return None
        self._deadline = time.monotonic() + self._deadline_s
        source = {"type": "raster-dem", "encoding": "terrarium", "tileSize": TILE}
        return {**source, "tiles": [ORIGIN + "heights/{z}/{x}/{y}"], "maxzoom": z}

    def _file(self, path: str) -> bytes | None:
        if not path.startswith("heights/"):
            return self._files.get(path)
        tile = Tile(*map(int, path.split("/")[1:]))
        return self._tiles.load(self._terrain, [tile], self._deadline).get(tile)

    def _project(self, view: View, pixels: Floats) -> Floats:
        if not len(pixels):
            return pixels
        points = json.dumps(view.lonlat(pixels).tolist())
        return np.array(json.loads(self._browser.call("project", points)), dtype=float)


def _under(view: View, z: int) -> list[Tile]:
    left, top, right, bottom = map(math.floor, view.world([[0, 0], [SIZE, SIZE]]).ravel() * 2**z)
    rows = range(max(0, top), min(2**z, bottom + 1))
    return [Tile(z, x % 2**z, y) for x in range(left, right + 1) for y in rows]


def _geojson(shapes: Shapes, view: View) -> bytes:
    parts = replace(shapes, xy=view.lonlat(shapes.xy).round(7)).split()
    geometries: list[tuple[str, Any]] = []
    for kind, part in zip(shapes.kinds.tolist(), parts, strict=True):
        if kind == HOLE and geometries and geometries[-1][0] == "Polygon":
            geometries[-1][1].append(part)
        elif kind == POINT:
            geometries.append(("Point", part[0]))
        else:
            geometries.append(("LineString", part) if kind == LINE else ("Polygon", [part]))
    features = [
        {"type": "Feature", "geometry": {"type": kind, "coordinates": xy}}
        for kind, xy in geometries
    ]
    collection = {"type": "FeatureCollection", "features": features}
    return orjson.dumps(collection, option=orjson.OPT_SERIALIZE_NUMPY)


def _icon(style: StyleLayer) -> Pixels:
    half = math.ceil(reach(style) * 1.3) + 2
    canvas = Canvas(2 * half, 2 * half)
    paint(canvas, style, Shapes.points(np.array([[half - 0.5, half - 0.5]]), np.array([0])))
    return canvas.pixels


def _pattern(style: StyleLayer) -> Pixels:
    canvas = Canvas(_PATTERN_PX, _PATTERN_PX)
    square = np.array([(-1, -1), (2, -1), (2, 2), (-1, 2), (-1, -1)], dtype=float) * _PATTERN_PX
    paint(canvas, style, Shapes(square, np.array([5]), np.array([SHELL]), np.array([0])))
    return canvas.pixels


def _png(pixels: Pixels) -> bytes:
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG", compress_level=1)
    return out.getvalue()
