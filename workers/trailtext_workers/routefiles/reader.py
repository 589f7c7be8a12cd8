"""Any route file, told by its content, since extensions are so often wrong."""

from trailtext.decoding import decode
from trailtext.errors import BadInput
from trailtext_workers.routefiles import geojson, gpx, kml, kmz, markup, spreadsheet
from trailtext_workers.routefiles.feature import Feature, label


def read(data: bytes, filename: str) -> list[Feature]:
    """Everything with a shape in the file. A refusal names the file and the cause."""
    try:
        documents = kmz.documents(data) if data.startswith(b"PK\x03\x04") else [data]
        return [feature for document in documents for feature in _features(decode(document))]
    except BadInput as error:
        raise type(error)(f"{label(filename)}: {error}") from None


def _features(text: str) -> list[Feature]:
    # Old tools end a file with Ctrl-Z, and GPS units pad theirs with zeros.
    text = text.rstrip("\x00\x1a")
    body = text.strip()
    if not body:
        raise BadInput("The file is empty.")
    if body[0] in "{[":
        return geojson.read(body)
    if body[0] != "<":
        return spreadsheet.read(text)
    root = markup.parse(body)
    if root.tag == "gpx":
        return gpx.read(root)
    if root.tag in ("kml", "document", "folder", "placemark"):
        return kml.read(root)
    raise BadInput(f"The XML is neither GPX nor KML: it starts with <{label(root.tag)}>.")
