"""The operator's own trails. The API holds no geometry, so a worker reads the files."""

import asyncio
import contextlib
import uuid

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import FormData, UploadFile

from trailtext.errors import BadInput, NotFound, StoreDown, TooLarge
from trailtext.queries.trail_upload import AddTrail, StagedFile, TrailsRead, Upload
from trailtext.records.trail import MAX_FILE_MB, STAGING_PREFIX, UploadedTrail
from trailtext.stores.table import Page
from trailtext_api.routes.lists import Paging
from trailtext_api.routes.workers import ask, draw
from trailtext_api.services import Services, Using

router = APIRouter(tags=["trails"])

UPLOAD_WAIT_S = 120

_FILE = {"type": "string", "format": "binary"}
_TEXT = {"type": "string", "maxLength": 80}
_FIELDS = {
    "file": _FILE | {"description": "GPX, KML, KMZ, GeoJSON or CSV."},
    "markers": _FILE | {"description": "A second file, of mile markers."},
    "name": _TEXT | {"description": "By default, the line's own name."},
    "alias": {"type": "array", "items": _TEXT, "description": "Other names for the trail."},
    "line": {"type": "array", "items": _TEXT, "description": "The lines to use, or `*` for all."},
    "mileColumn": _TEXT | {"description": "The heading of the markers' column of miles."},
    "credit": _TEXT | {"description": "Printed on maps of the trail."},
}
_FORM_NAMES: dict[object, str] = {"aliases": "alias", "lines": "line"}
_SCHEMA = {"type": "object", "properties": _FIELDS, "required": ["file"]}
_BODY = {"required": True, "content": {"multipart/form-data": {"schema": _SCHEMA}}}


class TrailPreview(Upload):
    """`trails` are as they would be saved."""

    replaces: list[UploadedTrail]
    map_url: str | None
    """None if the map could not be drawn."""


# FastAPI would read a declared form to its end before checking the token.
@router.post("/trails", status_code=201, openapi_extra={"requestBody": _BODY})
async def add_trail(request: Request, services: Using) -> Upload:
    """Add the trails in a file, replacing any of the same name. A refusal changes nothing."""
    return await _have_read(request, services, preview=False)


@router.post("/trails/preview", openapi_extra={"requestBody": _BODY})
async def preview_trail(request: Request, services: Using) -> TrailPreview:
    """Show the trails in a file on a map, with their miles. Nothing is saved."""
    read = await _have_read(request, services, preview=True)
    ids = [trail.id for trail in read.trails]
    return TrailPreview(
        trails=read.trails,
        notes=read.notes,
        replaces=await asyncio.to_thread(services.runtime.tables.trails.many, ids),
        map_url=await draw(services, read.map),
    )


@router.get("/trails")
def trails(services: Using, page: Paging) -> Page[UploadedTrail]:
    return services.runtime.tables.trails.page(page.limit, page.cursor)


@router.delete("/trails/{name:path}", status_code=204)
def remove_trail(name: str, services: Using) -> None:
    """Remove a trail, given its name, an alias or its ID."""
    table = services.runtime.tables.trails
    for trail in table.scan():
        if name.casefold() in map(str.casefold, (trail.id, trail.name, *trail.aliases)):
            table.delete(trail.id)
            with contextlib.suppress(StoreDown):
                services.runtime.blobs.delete([trail.blob])
            return
    raise NotFound("No uploaded trail has that name.")


async def _have_read(request: Request, services: Services, *, preview: bool) -> TrailsRead:
    async with request.form(max_files=2, max_fields=200) as form:
        query, contents = await _read(form)
    query.preview = preview
    blobs = services.runtime.blobs
    late = "No worker finished the upload in time. List the trails, and try again."
    try:
        for key, data in contents.items():
            await asyncio.to_thread(blobs.put, key, data)
        return await ask(services, query, TrailsRead, if_late=late, wait_s=UPLOAD_WAIT_S)
    finally:
        with contextlib.suppress(StoreDown):
            await asyncio.to_thread(blobs.delete, contents)


async def _read(form: FormData) -> tuple[AddTrail, dict[str, bytes]]:
    """The query, and the files' contents by the keys that it names."""
    if not isinstance(form.get("file"), UploadFile):
        raise BadInput("Send a multipart form with the route as `file`: curl -F file=@trail.gpx")
    if form.keys() - _FIELDS.keys():
        raise BadInput(f"The form has an unknown field. Use only: {', '.join(_FIELDS)}.")
    given: dict[str, object] = {"aliases": form.getlist("alias"), "lines": form.getlist("line")}
    contents = {}
    for field in ("file", "markers", "name", "credit", "mileColumn"):
        if len(form.getlist(field)) > 1:
            raise BadInput(f"Send only one `{field}`.")
        given[field] = value = form.get(field)
        if isinstance(value, UploadFile):
            if (value.size or 0) > MAX_FILE_MB << 20:
                raise TooLarge(f"A file may be at most {MAX_FILE_MB} MB.", field=field)
            key = f"{STAGING_PREFIX}{uuid.uuid4()}"
            contents[key] = await value.read()
            given[field] = StagedFile(filename=(value.filename or field)[-80:], blob=key)
    try:
        return AddTrail.model_validate(given), contents
    except ValidationError as error:
        faults = [
            {**fault, "loc": (_FORM_NAMES.get(name := fault["loc"][0], name),)}
            for fault in error.errors()
        ]
        raise RequestValidationError(faults) from None
