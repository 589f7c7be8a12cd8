"""Ways to turn a workload's GeoParquet into a 1024-pixel JPEG. Each runs in its own process.

Each imports only what it needs when it is set up, so that its memory is its own.
"""

import io
import itertools
import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple


class Question(NamedTuple):
    """The view in which Trailtext frames its answer, and the stretch that was asked about."""

    lon: float
    lat: float
    zoom: float
    asked: tuple[float, float, float, float] | None = None

    @property
    def metres(self) -> tuple[float, float, float, float]:
        """The view's west, south, east and north in Web Mercator."""
        x = self.lon / 360 * _WORLD_M
        y = math.asinh(math.tan(math.radians(self.lat))) / math.tau * _WORLD_M
        half = _WORLD_M / 2**self.zoom * 2
        return x - half, y - half, x + half, y + half


Draw = Callable[[Question], bytes]

_WORLD_M = 40_075_016.686
_LAYERS = ("fires", "hotspots", "trail")
_FIRE_COLOURS = {"wildfire": "#d7191c", "planned_burn": "#7b3294"}


def _files(folder: Path, suffix: str = "") -> dict[str, bytes]:
    return {name: (folder / f"{name}{suffix}.parquet").read_bytes() for name in _LAYERS}


def recipe(folder: Path, tile_url: str) -> Draw:
    """The usual geopandas and contextily recipe, with contextily's cache on. No labels."""
    import contextily
    import geopandas
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    files = _files(folder)

    def draw(question: Question) -> bytes:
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
        west, south, east, north = question.metres
        axes.set(xlim=(west, east), ylim=(south, north))
        contextily.add_basemap(axes, source=tile_url, zoom=int(question.zoom), attribution=False)
        axes.set_axis_off()
        out = io.BytesIO()
        figure.savefig(out, format="jpeg", pil_kwargs={"quality": 80})
        plt.close(figure)
        return out.getvalue()

    return draw


def mapnik_simplified(folder: Path, tile_url: str, scaling: str = "bilinear") -> Draw:
    """Mapnik, simplifying to one pixel, over the same tiles as files on disk. No labels."""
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
    raster = f'<Style name="tile"><Rule><RasterSymbolizer scaling="{scaling}"/></Rule></Style>'

    def tile_layer(z: int, x: int, y: int) -> mapnik.Layer:
        file, side = folder / f"tile-{z}-{x}-{y}.jpg", _WORLD_M / 2**z
        if not file.exists():
            file.write_bytes(requests.get(tile_url.format(z=z, x=x, y=y), timeout=30).content)
        west, north = x * side - _WORLD_M / 2, _WORLD_M / 2 - y * side
        layer = mapnik.Layer("tile", "epsg:3857")
        layer.datasource = mapnik.Raster(
            file=str(file), format="jpeg", lox=west, loy=north - side, hix=west + side, hiy=north
        )
        layer.styles.append("tile")
        return layer

    sheet = mapnik.Map(1024, 1024)
    mapnik.load_map_from_string(sheet, f'<Map srs="epsg:3857">{raster}{styles}</Map>')

    def draw(question: Question) -> bytes:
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
        z, (west, south, east, north) = int(question.zoom), question.metres
        left, top, right, bottom = (
            int((0.5 + metres / _WORLD_M) * 2**z) for metres in (west, -north, east, -south)
        )
        del sheet.layers[:]
        for x, y in itertools.product(range(left, right + 1), range(top, bottom + 1)):
            sheet.layers.append(tile_layer(z, x, y))
        for kind, source in sources.items():
            layer = mapnik.Layer(kind, "epsg:4326")
            layer.datasource = source
            layer.styles.append(kind)
            sheet.layers.append(layer)
        sheet.zoom_to_box(mapnik.Box2d(west, south, east, north))
        image = mapnik.Image(1024, 1024)
        mapnik.render(sheet, image)
        return image.to_string("jpeg80")

    return draw


def trailtext(folder: Path, tile_url: str, **options) -> Draw:
    """The complete map, which frames itself."""
    picture = trailtext_picture(folder, tile_url, **options)
    return lambda question: picture(question.asked).jpeg


def trailtext_picture(
    folder: Path,
    tile_url: str,
    *,
    prepared: bool = True,
    new_names: bool = False,
    cached: bool = True,
) -> Callable:
    """From a stretch of trail to its `Picture`, whose reply tells of the three nearest fires.

    Every layer is read afresh each time. The title and the times of checking are always new.
    """
    import pyarrow.parquet as pq

    from trailtext.locales.clock import clock, day
    from trailtext.records.layer import Layer
    from trailtext.records.map import MapRequest
    from trailtext.records.place import Place
    from trailtext.records.told import Told
    from trailtext.settings import Settings
    from trailtext.sources.trail import Trail
    from trailtext.sources.wildfire import Wildfires
    from trailtext.style import StyleLayer, legend
    from trailtext_workers.render.basemap import mosaic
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
    fires = pq.read_table(folder / "fires.parquet", columns=["id", "distance_miles"])
    nearest = fires.sort_by("distance_miles")["id"][:3].to_pylist()
    told = [Told(kind="wildfire", id=fire_id) for fire_id in nearest]
    settings = Settings(data_dir=folder.parent, basemap_url=tile_url, tile_deadline_s=60)
    cartographer = Cartographer(settings)
    numbers = itertools.count()

    def draw(asked):
        nonlocal cartographer
        if not cached:
            cartographer.close()
            empty = {"data_dir": folder / f"cache-{next(numbers)}"}
            cartographer = Cartographer(settings.model_copy(update=empty))
        for remembered in (lettering._sprite, lettering._positions, clock, day) * new_names:
            remembered.cache_clear()
        mosaic._decoded.cache_clear()  # the peers decode their tiles each time too
        number = next(numbers)
        fresh = {"checked_at": noon + timedelta(minutes=number)}
        layers = [
            SceneLayer(record.model_copy(update=fresh | {"digest": f"{name}{number}"}), files[name])
            for name, record in records.items()
        ]
        place = Place(
            name=f"Crest Trail stretch {number}",
            kind="trail",
            bbox=asked,
            lat=47.9,
            lon=-121,
            timezone="America/Los_Angeles",
        )
        request = MapRequest(layer_ids=list(records), place=place, told=told)
        scene = Scene(layers, request, lambda bbox: towns, False, {"wildfire": "fires"})
        picture = cartographer.draw(scene)
        if not picture.complete:
            raise RuntimeError("The benchmark's tiles did not load.")
        return picture

    return draw
