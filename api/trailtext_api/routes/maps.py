"""Maps by their unguessable links."""

from fastapi import APIRouter, Request, Response

from trailtext.errors import NotFound
from trailtext.records.base import now
from trailtext_api.services import Using

router = APIRouter(tags=["maps"])


@router.head("/m/{token}.jpg", include_in_schema=False)
@router.get(
    "/m/{token}.jpg", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def picture(token: str, request: Request, services: Using) -> Response:
    """A map. Twilio asks for it by both HEAD and GET."""
    drawn_map = services.runtime.tables.maps.get(token)
    age_s = drawn_map and (now() - drawn_map.created_at).total_seconds()
    if drawn_map is None or (age_s or 0) > services.settings.retention_s:
        raise NotFound("There is no such map, or it has expired.")
    drawn = drawn_map.drawn
    return Response(
        b"" if request.method == "HEAD" else services.runtime.blobs.get(drawn.blob),
        media_type="image/jpeg",
        headers={
            "Content-Length": str(drawn.size_bytes),
            "Cache-Control": "private, max-age=3600",
            "X-Robots-Tag": "noindex",
        },
    )
