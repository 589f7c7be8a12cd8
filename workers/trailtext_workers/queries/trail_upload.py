"""Saves the trails in an operator's files."""

from trailtext.errors import NotFound, Unavailable
from trailtext.queries.trail_upload import AddTrail, StagedFile, Upload
from trailtext_workers.context import Context
from trailtext_workers.routefiles.contents import RouteFile
from trailtext_workers.routefiles.feature import label
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails import uploads
from trailtext_workers.trails.assembly import assemble


def answer(request: AddTrail, context: Context) -> Upload:
    column = request.mile_column
    route = _read(context, request.file, mile_column=None if request.markers else column)
    marker_file = None
    if request.markers:
        marker_file = _read(context, request.markers, mile_column=column, as_markers=True)
    trails, notes = assemble(request, route, marker_file)
    aliases = [label(alias) for alias in request.aliases]
    return Upload(trails=uploads.save(context, trails, aliases), notes=notes)


def _read(
    context: Context, staged: StagedFile, *, mile_column: str | None, as_markers: bool = False
) -> RouteFile:
    try:
        data = context.runtime.blobs.get(staged.blob)
        return read(data, staged.filename, as_markers=as_markers, mile_column=mile_column)
    except NotFound:
        raise Unavailable("The upload was given up before a worker reached it.") from None
