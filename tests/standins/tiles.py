"""USGS basemap tiles on a `Mirror`.

    tiles = serve_tiles(mirror)         # flat colours: TOPO and IMAGERY
    tiles = serve_tiles(mirror, paint=lambda service, z, x, y: (x % 256, y % 256, z))
    tiles.requested                     # [(service, z, x, y), ...]

`paint` returns a colour, an image's bytes, or None for a missing tile.
"""

import io
import re
from functools import lru_cache

from PIL import Image

from trailtext_cli.sample.server import Response

USGS_URL = "https://basemap.nationalmap.gov/arcgis/rest/services"
TOPO = (226, 232, 214)
IMAGERY = (52, 74, 50)
MAX_ZOOM = 16

# USGS puts y before x.
_TILE = re.compile(r"/(USGS(?:Topo|ImageryOnly|ImageryTopo))/MapServer/tile/(\d+)/(\d+)/(\d+)$")


@lru_cache(maxsize=1024)
def flat_tile(colour):
    png = io.BytesIO()
    Image.new("RGB", (256, 256), colour).save(png, "PNG")
    return png.getvalue()


def _flat(service, z, x, y):
    return TOPO if service == "USGSTopo" else IMAGERY


class Tiles:
    def __init__(self, paint=_flat):
        self.paint = paint
        self.requested = []

    def __call__(self, request):
        missing = Response(b"<html>Not found</html>", 404, "text/html")
        if not (match := _TILE.search(request.path)):
            return missing
        z, y, x = map(int, match.groups()[1:])
        self.requested.append((match[1], z, x, y))
        if z > MAX_ZOOM or max(x, y) >= 2**z or (tile := self.paint(match[1], z, x, y)) is None:
            return missing
        body = tile if isinstance(tile, bytes) else flat_tile(tile)
        return Response(body, 200, "image/png" if body.startswith(b"\x89PNG") else "image/jpeg")


def serve_tiles(mirror, paint=_flat):
    return mirror.serve(USGS_URL, Tiles(paint))
