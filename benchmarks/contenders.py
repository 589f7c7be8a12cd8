"""Ways to turn a workload's GeoParquet into a 1024-pixel JPEG. Each runs in its own process.

Each imports only what it needs when it is set up, so that its memory is its own.
"""

import io
import itertools
import math
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Literal

Draw = Callable[[float, float], bytes]
"""From the longitude and latitude of the centre to the picture."""

ZOOM = 9
_WORLD_M = 40_075_016.686
_HALF_M = _WORLD_M / 2**ZOOM * 2
_LAYERS = ("fires", "hotspots", "trail")
_FIRE_COLOURS = {"wildfire": "#d7191c", "planned_burn": "#7b3294"}


def _files(folder: Path, suffix: str = "") -> dict[str, bytes]:
    return {name: (folder / f"{name}{suffix}.parquet").read_bytes() for name in _LAYERS}


def _metres(lon: float, lat: float) -> tuple[float, float]:
    return lon / 360 * _WORLD_M, math.asinh(math.tan(math.radians(lat))) / math.tau * _WORLD_M


def recipe(folder: Path, tile_url: str) -> Draw:
    """The usual geopandas and contextily recipe, with contextily's cache on. No labels."""
    import contextily
    import geopandas
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    files = _files(folder)

    def draw(lon: float, lat: float) -> bytes:
        fires, hotspots, trail = (
            geopandas.read_parquet(io.BytesIO(files[name])).to_crs(3857) for name in _LAYERS
        )
        figure = plt.figure(figsize=(10.24, 10.24), dpi=100)
        axes = figure.add_axes((0, 0, 1, 1))
        for kind, colour in _FIRE_COLOURS.items():
            if len(chosen := fires[fires["kind"] == kind]):
                chosen.plot(ax=axes, facecolor=colour + "59", edgecolor=colour, linewidth=1.08)
        if len(hotspots):
            hotspots.plot(ax=axes, color="#ff8c00", markersize=13, linewidth=0)
        trail[trail["kind"] == "trail"].plot(ax=axes, color="#0b2f6b", linewidth=2.16)
        x, y = _metres(lon, lat)
        axes.set(xlim=(x - _HALF_M, x + _HALF_M), ylim=(y - _HALF_M, y + _HALF_M))
        contextily.add_basemap(axes, source=tile_url, zoom=ZOOM, attribution=False)
        axes.set_axis_off()
        out = io.BytesIO()
        figure.savefig(out, format="jpeg", pil_kwargs={"quality": 80})
        plt.close(figure)
        return out.getvalue()

    return draw


def mapnik_simplified(folder: Path, tile_url: str) -> Draw:
    """Mapnik, simplifying to one pixel, over decoded tiles that are kept in memory. No labels."""
    import mapnik
    import pyarrow as pa
    import pyarrow.parquet as pq
    import requests

    files = _files(folder)
    simplify = 'simplify="1"'
    symbols = {
        kind: f'<PolygonSymbolizer fill="{colour}" fill-opacity="0.35" {simplify}/>'
        f'<LineSymbolizer stroke="{colour}" stroke-width="1.5" {simplify}/>'
        for kind, colour in _FIRE_COLOURS.items()
    }
    symbols["heat"] = '<DotSymbolizer fill="#ff8c00" width="5" height="5"/>'
    symbols["trail"] = f'<LineSymbolizer stroke="#0b2f6b" stroke-width="3" {simplify}/>'
    styles = "".join(f'<Style name="{k}"><Rule>{v}</Rule></Style>' for k, v in symbols.items())
    sheet = mapnik.Map(1024, 1024)
    layers = "".join(
        f'<Layer name="{k}" srs="epsg:4326"><StyleName>{k}</StyleName></Layer>' for k in symbols
    )
    mapnik.load_map_from_string(sheet, f'<Map srs="epsg:3857">{styles}{layers}</Map>')

    @cache
    def tile(x: int, y: int) -> mapnik.Image:
        reply = requests.get(tile_url.format(z=ZOOM, x=x, y=y), timeout=30)
        image = mapnik.Image.from_buffer(reply.content)
        image.premultiply()
        return image

    def draw(lon: float, lat: float) -> bytes:
        sources, context = {kind: mapnik.MemoryDatasource() for kind in symbols}, mapnik.Context()
        for data in files.values():
            table = pq.ParquetFile(pa.BufferReader(data)).read(
                ["kind", "geometry"], use_threads=False
            )
            for number, (kind, wkb) in enumerate(zip(*table.to_pydict().values(), strict=True)):
                if kind in sources:
                    feature = mapnik.Feature(context, number)
                    feature.geometry = mapnik.Geometry.from_wkb(wkb)
                    sources[kind].add_feature(feature)
        for layer in sheet.layers:
            layer.datasource = sources[layer.name]
        x, y = _metres(lon, lat)
        sheet.zoom_to_box(mapnik.Box2d(x - _HALF_M, y - _HALF_M, x + _HALF_M, y + _HALF_M))
        left, top = (round((0.5 + m / _WORLD_M) * 256 * 2**ZOOM) - 512 for m in (x, -y))
        image = mapnik.Image(1024, 1024)
        image.premultiply()
        for column, row in itertools.product(*(range(n // 256, n // 256 + 5) for n in (left, top))):
            offset = column * 256 - left, row * 256 - top
            image.composite(tile(column, row), mapnik.CompositeOp.src, 1.0, *offset)
        mapnik.render(sheet, image)
        return image.to_string("jpeg80")

    return draw


def trailtext(
    folder: Path,
    tile_url: str,
    *,
    prepared: bool = True,
    zoom: float = ZOOM,
    new_names: bool = False,
    tiles_in: Literal["memory", "disk", "server"] = "memory",
) -> Draw:
    """The complete map. Every layer has a new digest each time, so it is read afresh."""
    from trailtext.records.layer import Layer
    from trailtext.records.map import MapRequest
    from trailtext.records.place import Place, Position
    from trailtext.settings import Settings
    from trailtext.sources.trail import Trail
    from trailtext.sources.wildfire import Wildfires
    from trailtext.style import StyleLayer, legend
    from trailtext_workers.render.cartographer import Cartographer
    from trailtext_workers.render.drawing import text as lettering
    from trailtext_workers.render.scene.model import Scene, SceneLayer, Town

    files = _files(folder, ".prepared" if prepared else "")
    dots = {"circle-color": "#ff8c00", "circle-radius": 2.5}
    heat = [StyleLayer(id="heat", type="circle", paint=dots, metadata=legend("Heat", "Calor"))]
    looks = {
        "fires": ("hazard", Wildfires.style),
        "hotspots": ("hazard", heat),
        "trail": ("trail", Trail.style),
    }
    noon = datetime(2026, 8, 1, 19, tzinfo=UTC)
    records = {
        name: Layer(
            id=name,
            source=name,
            order=order,
            role=role,
            title={"en": name.title()},
            credit="Made-up data",
            style=style,
            task_id=name,
            status="queued",
            checked_at=noon,
            observed_at=noon if role == "hazard" else None,
        )
        for order, (name, (role, style)) in enumerate(looks.items())
    }
    towns = [
        Town(f"Town {n}", 47.2 + n * 0.37 % 1.4, -122.3 + n * 0.61 % 2.6, n) for n in range(60)
    ]
    bbox = (-121.6, 47.1, -120.7, 48.7)
    place = Place(
        name="the Crest Trail",
        kind="trail",
        bbox=bbox,
        lat=47.9,
        lon=-121,
        timezone="America/Los_Angeles",
    )
    settings = Settings(data_dir=folder.parent, basemap_url=tile_url, tile_deadline_s=60)
    cartographer = Cartographer(settings)
    digests = map(str, itertools.count())

    def draw(lon: float, lat: float) -> bytes:
        nonlocal cartographer, settings
        if tiles_in == "server":
            settings = settings.model_copy(update={"data_dir": folder / f"cache-{next(digests)}"})
        if tiles_in != "memory":
            cartographer.close()
            cartographer = Cartographer(settings)
        if new_names:
            lettering._sprite.cache_clear()
            lettering._positions.cache_clear()
        layers = [
            SceneLayer(record.model_copy(update={"digest": next(digests)}), files[name])
            for name, record in records.items()
        ]
        center = Position(lat=lat, lon=lon)
        request = MapRequest(layer_ids=list(records), place=place, center=center, zoom=zoom)
        picture = cartographer.draw(Scene(layers, request, lambda bbox: towns, sample=False))
        if not picture.complete:
            raise RuntimeError("The benchmark's tiles did not load.")
        return picture.jpeg

    return draw
