"""Any route file, told by its content, since extensions are so often wrong."""

import re

from trailtext.decoding import decode
from trailtext.errors import BadInput
from trailtext_workers.routefiles import distances, geojson, gpx, kml, kmz, markup, spreadsheet
from trailtext_workers.routefiles.contents import XML_ELEMENTS, RouteFile
from trailtext_workers.routefiles.feature import label


def read(
    data: bytes,
    filename: str,
    *,
    as_markers: bool = False,
    mile_column: str | None = None,
    limited: bool = True,
) -> RouteFile:
    """Everything with a shape in the file. A refusal names the file and the cause."""
    route = RouteFile(label(filename), limited)
    try:
        for document in kmz.documents(data) if data.startswith(b"PK\x03\x04") else [data]:
            # Old tools end a file with Ctrl-Z, and GPS units pad theirs with zeros.
            text = decode(document).rstrip("\x00\x1a")
            if not (first := re.search(r"\S", text)):
                raise BadInput("The file is empty.")
            if first[0] == "<":
                _read_xml(text, route)
            elif first[0] in "{[":
                geojson.read(text, route)
            else:
                spreadsheet.read(text, route, mile_column, as_markers=as_markers)
                return route
        if not route.features and markup.count_tags(text, "networklink"):
            raise BadInput("The KML only links to data elsewhere. Export the data itself.")
        distances.read_fields(route, mile_column, as_markers=as_markers)
    except BadInput as error:
        raise type(error)(f"{route.name}: {error}", field=error.field) from None
    # Properties can fill most of a worker's memory, and a file of markers may be read next.
    for feature in route.features if limited else []:
        feature.properties = {}
    return route


def _read_xml(text: str, route: RouteFile) -> None:
    route.count(XML_ELEMENTS, markup.count_elements(text))
    root = markup.root_tag(text)
    if root == "gpx":
        gpx.read(text, route)
    elif root in ("kml", "document", "folder", "placemark"):
        kml.read(text, route)
    else:
        raise BadInput(f"The XML is neither GPX nor KML: it starts with <{label(root)}>.")
