"""GPX tracks, planned routes and waypoints."""

from xml.etree.ElementTree import Element

from trailtext_workers.routefiles.feature import Feature, gathered, limit_shapes, line, point


def read(root: Element) -> list[Feature]:
    limit_shapes(sum(element.tag in ("wpt", "rte", "trkseg") for element in root.iter()))
    features = []
    for item in root:
        name = item.findtext("name")
        match item.tag:
            case "trk":
                segments = (segment.findall("trkpt") for segment in item.iter("trkseg"))
                features += gathered(name, (line([_pair(p) for p in s]) for s in segments), {})
            case "rte":
                # Garmin keeps the path between two via points inside the first, as `rpt`.
                stops = [_pair(p) for p in item.iter() if p.tag in ("rtept", "rpt")]
                features += gathered(name, [line(stops)], {})
            case "wpt":
                features += gathered(name, [point(_pair(item))], {})
    return features


def _pair(element: Element) -> tuple[str, str]:
    """Some exporters write their locale's decimal comma."""
    return element.get("lon", "").replace(",", "."), element.get("lat", "").replace(",", ".")
