"""The render job: stored layers in, a stored picture out."""

import contextlib
from dataclasses import replace
from datetime import timedelta
from typing import Any, cast

from trailtext.errors import NotFound, Unavailable
from trailtext.hazards.registry import kinds
from trailtext.records.job import Job, RenderJob
from trailtext.records.map import Animation, Drawn, Map, MapRequest
from trailtext.records.place import Hints, Position
from trailtext.stores.blobs import scope_prefix
from trailtext.types import BBox
from trailtext_workers.context import Context
from trailtext_workers.places.gazetteer import towns_in
from trailtext_workers.places.resolve import resolve
from trailtext_workers.render.cartographer import Cartographer
from trailtext_workers.render.scene.model import Scene, SceneLayer, Town
from trailtext_workers.sources.renewal import current_layers
from trailtext_workers.tasks.growth_maps import with_growth

_REUSE_FOR = timedelta(hours=1)


def run_render(context: Context, cartographer: Cartographer, job: Job) -> None:
    payload = job.payload_as(RenderJob)
    drawn = draw(context, cartographer, payload.request, payload.map_id)
    tables = context.runtime.tables
    if tables.jobs.get(job.id) is None:
        context.runtime.blobs.delete(drawn.blobs)
        raise NotFound("The conversation was erased while its map was being drawn.")
    tables.maps.put(
        Map(
            id=payload.map_id,
            scope=job.scope,
            request=payload.request,
            drawn=drawn,
            task_id=job.id,
        )
    )


def draw(context: Context, cartographer: Cartographer, request: MapRequest, map_id: str) -> Drawn:
    """Draw a map into the scope's own object, or copy an identical one that is already drawn."""
    runtime = context.runtime
    context = replace(context, layer_ids=request.layer_ids, hints=Hints(place=request.place))
    if isinstance(request.center, str):
        place = resolve(context, request.center).place
        request = request.model_copy(update={"center": Position(lat=place.lat, lon=place.lon)})
    layers = current_layers(context)
    if len(layers) < len(request.layer_ids):
        raise Unavailable("Some of the map's layers have expired. Retrieve them again.")

    # A fingerprint needs only the records, so a repeated map reads no geometry.
    scene = Scene(
        layers=[SceneLayer(layer, None) for layer in layers],
        request=request,
        towns=towns,
        sample=context.settings.sample,
        sources_by_kind={name: kind.source for name, kind in kinds(context.settings).items()},
    )
    growth = None
    if request.growth or request.animate:
        scene, growth = with_growth(context, scene)
    twin_key = f"drawn:{cartographer.fingerprint(scene)}"
    stem = f"{scope_prefix(context.scope)}maps/{map_id}"
    twin_id = cast(str | None, runtime.redis.get(twin_key))
    if twin := twin_id and runtime.tables.maps.get(twin_id):
        with contextlib.suppress(NotFound):
            files = [runtime.blobs.get(blob) for blob in twin.drawn.blobs]
            return twin.drawn.model_copy(update=_store(context, stem, *files))

    picture = cartographer.draw(replace(scene, layers=[_load(context, la) for la in scene.layers]))
    stored = _store(context, stem, picture.jpeg, picture.gif)
    if picture.complete:
        runtime.redis.set(twin_key, map_id, ex=_REUSE_FOR)
    return Drawn(
        **stored,
        center=picture.center,
        zoom=picture.zoom,
        bbox=picture.bbox,
        notes=picture.notes,
        contents=picture.contents,
        growth=growth,
    )


def _store(context: Context, stem: str, jpeg: bytes, gif: bytes | None = None) -> dict[str, Any]:
    """Write a map's files, and give the fields of `Drawn` that describe them."""
    blobs, animation = context.runtime.blobs, None
    blobs.put(f"{stem}.jpg", jpeg, "image/jpeg")
    if gif:
        animation = Animation(blob=f"{stem}.gif", size_bytes=len(gif))
        blobs.put(animation.blob, gif, "image/gif")
    return {"blob": f"{stem}.jpg", "size_bytes": len(jpeg), "animation": animation}


def _load(context: Context, layer: SceneLayer) -> SceneLayer:
    record = layer.record
    if layer.data or record.status != "queued" or record.blob is None or record.digest is None:
        return layer
    return SceneLayer(record, context.frames.raw(record.blob, record.digest))


def towns(bbox: BBox) -> list[Town]:
    return [Town(t.name, t.lat, t.lon, t.population, t.is_trail_stop) for t in towns_in(bbox)]
