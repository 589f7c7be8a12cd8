"""The render job: stored layers in, a stored JPEG out."""

import contextlib
from dataclasses import replace
from datetime import timedelta
from typing import cast

from trailtext.errors import NotFound, Unavailable
from trailtext.records.job import Job, RenderJob
from trailtext.records.layer import Layer
from trailtext.records.map import Drawn, Map, MapRequest
from trailtext.records.place import Hints, Position
from trailtext.stores.blobs import scope_prefix
from trailtext.types import BBox
from trailtext_workers.context import Context
from trailtext_workers.places.gazetteer import towns_in
from trailtext_workers.places.resolve import resolve
from trailtext_workers.render.cartographer import Cartographer
from trailtext_workers.render.scene.model import Scene, SceneLayer, Town
from trailtext_workers.sources.renewal import current_layers

_REUSE_FOR = timedelta(hours=1)


def run_render(context: Context, cartographer: Cartographer, job: Job) -> None:
    payload = job.payload_as(RenderJob)
    drawn = draw(context, cartographer, payload.request, payload.map_id)
    tables = context.runtime.tables
    if tables.jobs.get(job.id) is None:
        context.runtime.blobs.delete([drawn.blob])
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
    outline = [SceneLayer(layer, None) for layer in layers]
    scene = Scene(layers=outline, request=request, towns=towns, sample=context.settings.sample)
    twin_key = f"drawn:{cartographer.fingerprint(scene)}"
    blob = f"{scope_prefix(context.scope)}maps/{map_id}.jpg"
    twin_id = cast(str | None, runtime.redis.get(twin_key))
    if twin := twin_id and runtime.tables.maps.get(twin_id):
        with contextlib.suppress(NotFound):
            runtime.blobs.put(blob, runtime.blobs.get(twin.drawn.blob), "image/jpeg")
            return twin.drawn.model_copy(update={"blob": blob})

    picture = cartographer.draw(replace(scene, layers=[_load(context, la) for la in layers]))
    runtime.blobs.put(blob, picture.jpeg, "image/jpeg")
    if picture.complete:
        runtime.redis.set(twin_key, map_id, ex=_REUSE_FOR)
    return Drawn(
        blob=blob,
        size_bytes=len(picture.jpeg),
        center=picture.center,
        zoom=picture.zoom,
        bbox=picture.bbox,
        notes=picture.notes,
        contents=picture.contents,
    )


def _load(context: Context, layer: Layer) -> SceneLayer:
    if layer.status != "queued" or layer.blob is None or layer.digest is None:
        return SceneLayer(layer, None)
    return SceneLayer(layer, context.frames.raw(layer.blob, layer.digest))


def towns(bbox: BBox) -> list[Town]:
    return [Town(town.name, town.lat, town.lon, town.rank) for town in towns_in(bbox)]
