"""The console and the API reference: static files, which hold no data and need no token."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse, RedirectResponse

from trailtext.errors import NotFound

router = APIRouter(include_in_schema=False)

_FOLDER = Path(__file__).parents[1] / "console"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    "base-uri 'none'",
    # Were the scripts not to load, the sign-in form would otherwise submit itself.
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser refuses innerHTML and its like, so a sender's text cannot become markup.
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


@router.get("/")
@router.get("/console/")
async def home() -> RedirectResponse:
    return RedirectResponse("/console")


@router.get("/console")
def console() -> FileResponse:
    return asset("index.html")


@router.get("/docs")
def reference() -> FileResponse:
    """Our own page: FastAPI's runs a CDN's script on the origin that holds the admin token."""
    return asset("reference.html")


@router.get("/console/{name:path}")
def asset(name: str) -> FileResponse:
    for path in _FOLDER.rglob("*"):
        if path.suffix in _TYPES and path.relative_to(_FOLDER).as_posix() == name:
            return FileResponse(path, media_type=_TYPES[path.suffix], headers=_HEADERS)
    raise NotFound("There is no such file.")
