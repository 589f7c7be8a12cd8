"""Files: exports by their unguessable links, and any layer for the operator."""

import asyncio
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from trailtext.errors import BadInput, NotFound
from trailtext.queries.export import ConvertLayer, Export, FileFormat
from trailtext.records.base import now
from trailtext.records.layer import layer_key
from trailtext.records.map import Link
from trailtext.runtime import Runtime
from trailtext_api.routes.workers import ask
from trailtext_api.services import Using

router = APIRouter(tags=["downloads"])
admin_router = APIRouter(tags=["downloads"])

CONVERT_WAIT_S = 120
_A_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {}}}}


@router.head("/d/{token}.{suffix}", include_in_schema=False)
@router.get("/d/{token}.{suffix}", response_class=Response, responses=_A_FILE)
def exported_file(token: str, suffix: str, services: Using) -> Response:
    """A file that `export_dataset` made."""
    link = services.runtime.tables.links.get(token)
    if link is None or link.expires_at < now() or not link.filename.endswith(f".{suffix}"):
        raise NotFound("There is no such file, or its link has expired.")
    return _file(services.runtime, link)


@admin_router.get(
    "/conversations/{scope}/layers/{layer_id}/download", response_class=Response, responses=_A_FILE
)
async def download_layer(
    scope: str,
    layer_id: str,
    services: Using,
    file_format: Annotated[FileFormat, Query(alias="format")] = "geojson",
) -> Response:
    """A layer's or dataset's rows. The API holds no geometry, so a worker writes the file."""
    runtime = services.runtime
    layer = await asyncio.to_thread(runtime.tables.layers.require, layer_key(scope, layer_id))
    if layer.blob is None:
        raise BadInput(f"{layer.id} has no rows to download. Its status is {layer.status}.")
    query = ConvertLayer(dataset_id=layer.id, format=file_format)
    late = "No worker wrote the file in time."
    export = await ask(services, query, Export, if_late=late, wait_s=CONVERT_WAIT_S, scope=scope)

    def collect() -> Response:
        link = runtime.tables.links.require(export.link_id)
        response = _file(runtime, link)
        runtime.blobs.delete([link.blob])
        runtime.tables.links.delete(link.key)
        return response

    return await asyncio.to_thread(collect)


def _file(runtime: Runtime, link: Link) -> Response:
    return Response(
        runtime.blobs.get(link.blob),
        media_type=link.media_type,
        headers={
            "Content-Disposition": f'attachment; filename="{quote(link.filename)}"',
            "Cache-Control": "private, no-store",
            "X-Content-Type-Options": "nosniff",
            "X-Robots-Tag": "noindex",
        },
    )
