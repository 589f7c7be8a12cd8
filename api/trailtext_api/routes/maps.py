"""Maps by their unguessable links."""

from fastapi import APIRouter, Request, Response

from trailtext.errors import NotFound
from trailtext.records.base import now
from trailtext.records.map import Animation, Drawn, Map
from trailtext_api.services import Using

router = APIRouter(tags=["maps"])


@router.head("/m/{token}.jpg", include_in_schema=False)
@router.get(
    "/m/{token}.jpg", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def picture(token: str, request: Request, services: Using) -> Response:
    """A map. Twilio asks for it by both HEAD and GET."""
    drawn = _find(token, services).drawn
    return _file(request, services, drawn, "image/jpeg")


@router.head("/m/{token}.gif", include_in_schema=False)
@router.get(
    "/m/{token}.gif", response_class=Response, responses={200: {"content": {"image/gif": {}}}}
)
def animation(token: str, request: Request, services: Using) -> Response:
    """An animated map. Its first frame is also at the same link with `.jpg`."""
    gif = _find(token, services).drawn.animation
    if gif is None:
        raise NotFound("That map is not animated.")
    return _file(request, services, gif, "image/gif")


def _find(token: str, services: Using) -> Map:
    drawn_map = services.runtime.tables.maps.get(token)
    age_s = drawn_map and (now() - drawn_map.created_at).total_seconds()
    if drawn_map is None or (age_s or 0) > services.settings.retention_s:
        raise NotFound("There is no such map, or it has expired.")
    return drawn_map


def _file(
    request: Request, services: Using, stored: Drawn | Animation, media_type: str
) -> Response:
    return Response(
        b"" if request.method == "HEAD" else services.runtime.blobs.get(stored.blob),
        media_type=media_type,
        headers={
            "Content-Length": str(stored.size_bytes),
            # A browser's copy would outlive the erasure of the person whose position it shows.
            "Cache-Control": "private, no-store",
            "X-Robots-Tag": "noindex",
        },
    )
