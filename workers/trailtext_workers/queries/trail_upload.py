"""Saves or previews the trails in an operator's files."""

from trailtext.errors import BadInput, NotFound, Unavailable
from trailtext.queries.trail_upload import AddTrail, StagedFile, TrailsRead
from trailtext.records.map import MapRequest
from trailtext_workers.context import Context
from trailtext_workers.queries.previews import trail_layer
from trailtext_workers.routefiles.contents import RouteFile
from trailtext_workers.routefiles.feature import label
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails import uploads
from trailtext_workers.trails.assembly import assemble


def answer(request: AddTrail, context: Context) -> TrailsRead:
    column = request.mile_column
    route = _read(context, "file", request.file, mile_column=None if request.markers else column)
    marker_file = None
    if request.markers:
        marker_file = _read(context, "markers", request.markers, mile_column=column)
    trails, notes = assemble(request, route, marker_file)
    aliases = [label(alias) for alias in request.aliases]
    if request.preview:
        records = uploads.describe(context, trails, aliases)
        drawing = MapRequest(layer_ids=[trail_layer(context, trail) for trail in trails])
        return TrailsRead(trails=records, notes=notes, map=drawing)
    return TrailsRead(trails=uploads.save(context, trails, aliases), notes=notes)


def _read(
    context: Context, field: str, staged: StagedFile, *, mile_column: str | None
) -> RouteFile:
    try:
        data = context.runtime.blobs.get(staged.blob)
        return read(data, staged.filename, as_markers=field == "markers", mile_column=mile_column)
    except NotFound:
        raise Unavailable("The upload was given up before a worker reached it.") from None
    except BadInput as error:
        error.field = error.field or field
        raise
