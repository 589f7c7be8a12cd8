"""Saves the trails in an operator's files."""

from trailtext.errors import NotFound, Unavailable
from trailtext.queries.trail_upload import AddTrail, StagedFile, Upload
from trailtext_workers.context import Context
from trailtext_workers.routefiles.feature import Feature, label
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails import uploads
from trailtext_workers.trails.assembly import assemble


def answer(request: AddTrail, context: Context) -> Upload:
    features = _read(context, request.file)
    marker_file = _read(context, request.markers) if request.markers else None
    trails, notes = assemble(request, features, marker_file)
    aliases = [label(alias) for alias in request.aliases]
    return Upload(trails=uploads.save(context, trails, aliases), notes=notes)


def _read(context: Context, staged: StagedFile) -> list[Feature]:
    try:
        return read(context.runtime.blobs.get(staged.blob), staged.filename)
    except NotFound:
        raise Unavailable("The upload was given up before a worker reached it.") from None
